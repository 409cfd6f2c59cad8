#include <algorithm>

#include "core/numeric/numeric.h"
#include "core/numeric/parsing.h"
#include "stdlib/date/date.h"
#include "support/ascii.h"

namespace carmine::date {
namespace {

struct NamedZones {
  int minutes;
  std::string_view names;  // With a comma on either side of each.
};

// Many abbreviations have several meanings. These are the ones that CRuby gives them.
constexpr NamedZones named_zones[] = {
    {-720, ",aoe,dateline,idlw,y,"},
    {-660, ",nt,nut,samoa,sst,x,"},
    {-600, ",ahst,ckt,hast,hawaiian,hst,taht,w,"},
    {-540, ",akst,alaskan,gamt,hadt,hdt,v,yst,"},
    {-510, ",mart,"},
    {-480, ",akdt,pacific,pst,u,ydt,"},
    {-420, ",mountain,mst,pdt,t,us mountain,"},
    {-360, ",canada central,central,central america,cst,east,galt,mdt,mexico,s,"},
    {-300, ",act,cdt,cist,cot,easst,eastern,ect,est,pet,r,sa pacific,us eastern,"},
    {-240, ",ast,atlantic,bot,cidst,clt,edt,fkt,gyt,pacific sa,q,sa western,vet,"},
    {-210, ",newfoundland,"},
    {-180, ",adt,art,brt,clst,e. south america,fkst,gft,greenland,p,pmst,pyst,rott,sa eastern,srt,uyt,warst,"},
    {-150, ",nst,"},
    {-120, ",at,brst,fnt,mid-atlantic,o,pmdt,uyst,wgt,"},
    {-90, ",ndt,"},
    {-60, ",azores,azot,cape verde,cvt,egt,n,wgst,"},
    {0, ",azost,egst,gmt,greenwich,ut,utc,wet,wt,z,"},
    {60,
     ",a,bst,central europe,central european,cet,fwt,met,mewt,mez,romance,swt,w. central africa,w. europe,"
     "wat,west,"},
    {120, ",b,cat,cest,e. europe,eet,egypt,fle,fst,gtb,jerusalem,mest,mesz,sast,south africa,wast,"},
    {180, ",arab,arabic,bt,c,e. africa,eat,eest,fet,idt,msk,russian,syot,trt,"},
    {210, ",iran,irst,"},
    {240, ",arabian,azt,caucasus,d,get,kuyt,msd,mut,ret,samt,sct,"},
    {270, ",afghanistan,aft,irdt,"},
    {300, ",aqtt,azst,e,ekaterinburg,mawt,mvt,orat,pkt,tft,tjt,tmt,uzt,west asia,yekt,"},
    {330, ",india,ist,"},
    {345, ",nepal,npt,"},
    {360, ",almt,btt,central asia,f,iot,kgt,n. central asia,omst,qyzt,sri lanka,vost,yekst,"},
    {390, ",cct,mmt,myanmar,"},
    {420, ",cxt,davt,g,hovt,ict,krat,north asia,novst,novt,omsst,se asia,wib,"},
    {480,
     ",awst,bnt,cast,china,chot,h,hkt,hovst,irkt,krast,malay peninsula,myt,north asia east,pht,sgt,taipei,"
     "ulat,w. australia,wadt,wita,"},
    {525, ",acwst,"},
    {540, ",awdt,chost,i,irkst,jst,korea,kst,pwt,tlt,tokyo,ulast,wit,yakt,yakutsk,"},
    {570, ",acst,aus central,cen. australia,"},
    {600,
     ",aest,aus eastern,chst,chut,ddut,e. australia,gst,k,pgt,tasmania,vladivostok,vlat,west pacific,"
     "yakst,yapt,"},
    {630, ",acdt,lhst,"},
    {660, ",aedt,central pacific,eadt,kost,l,lhdt,magt,nct,nft,pont,sakt,sbt,sret,vlast,vut,"},
    {720, ",anast,anat,fiji,fjt,gilt,idle,m,magst,mht,new zealand,nfdt,nrt,nzst,nzt,petst,pett,tvt,wakt,wft,"},
    {765, ",chast,"},
    {780, ",fjst,nzdt,phot,tkt,tonga,tot,"},
    {825, ",chadt,"},
    {840, ",lint,tost,"},
};

// In lower case, with single spaces.
std::string normalized(std::string_view zone) {
  std::string name;
  for (const char c : zone)
    if (!ascii::is_space(c) || (!name.empty() && name.back() != ' '))
      name += ascii::is_space(c) ? ' ' : ascii::to_lower(c);
  if (name.ends_with(' ')) name.pop_back();
  return name;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

Value offset_of_name(std::string_view name) {
  const bool is_summer =
      !remove_suffix(name, " standard time") && (remove_suffix(name, " daylight time") || remove_suffix(name, " dst"));
  const std::string wanted = "," + std::string(name) + ",";
  for (const auto& [minutes, names] : named_zones)
    if (names.contains(wanted)) return Value::fixnum(minutes * 60 + (is_summer ? 3600 : 0));
  return nil;
}

std::string_view take_digits(std::string_view& text, size_t most = SIZE_MAX) {
  size_t count = 0;
  while (count < text.size() && count < most && ascii::is_digit(text[count])) ++count;
  return std::exchange(text, text.substr(count)).substr(0, count);
}

int64_t take_number(std::string_view& text, size_t most = SIZE_MAX) {
  int64_t number = 0;
  for (const char digit : take_digits(text, most)) number = std::min<int64_t>(number * 10 + digit - '0', INT32_MAX);
  return number;
}

// "9", "0930", "093015", "9:30", "9:30:15" or "9.5"
Value seconds_of(Context& cx, std::string_view text) {
  std::string_view rest = text;
  int64_t hours = take_number(rest);
  if (rest.starts_with('.') || rest.starts_with(',')) {
    rest.remove_prefix(1);
    if (hours > 23) return nil;
    const std::string decimal = std::to_string(hours) + "." + std::string(take_digits(rest, 7)) + "0";
    const Value seconds =
        rational_multiply(cx, parse_rational_leniently(cx, String::ascii(cx, decimal)), Value::fixnum(3600));
    return denominator_of(seconds) == one ? numerator_of(seconds) : seconds;
  }
  const bool has_colons = rest.starts_with(':');
  if (!has_colons) hours = take_number(rest = text, text.size() % 2 == 0 ? 2 : 1);
  auto next_part = [&] {
    if (!has_colons) return take_number(rest, 2);
    return rest.starts_with(':') ? take_number(rest = rest.substr(1)) : 0;
  };
  const int64_t minutes = next_part();
  const int64_t seconds = next_part();
  return has_colons && (hours > 23 || minutes > 59 || seconds > 59)
             ? nil
             : Value::fixnum(hours * 3600 + minutes * 60 + seconds);
}

}  // namespace

Value zone_offset(Context& cx, std::string_view zone) {
  const std::string name = normalized(zone);
  if (name == "z") return zero;
  const std::string_view text =
      std::string_view(name).substr(name.starts_with("gmt") || name.starts_with("utc") ? 3 : 0);
  if (!text.starts_with('+') && !text.starts_with('-')) return offset_of_name(name);
  const Value seconds = seconds_of(cx, text.substr(1));
  return text.starts_with('-') && !seconds.is_nil() ? number_negate(cx, seconds) : seconds;
}

}  // namespace carmine::date
