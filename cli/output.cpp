#include "cli/output.h"

#include <cstdio>
#include <string>

namespace carmine::cli {

int print(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0 ? 0 : 1;
}

int fail(std::string_view message) {
  const std::string line = "carmine: " + std::string(message) + (message.ends_with('\n') ? "" : "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
  return 1;
}

void warn(std::string_view message) { fail("warning: " + std::string(message)); }

const char* const usage = R"(Usage: carmine [options] [--] [file] [arguments]

The program:
  -e CODE          Run CODE instead of a file. Several are joined as lines.
  -S               Look for the file in RUBYPATH, PATH and Carmine's commands.
  -x[FOLDER]       Start at the file's first #!ruby line, in FOLDER if given.
  -C FOLDER        Change to FOLDER first.
  -s               Turn -name and -name=value arguments into global variables.
  -I FOLDERS       Put FOLDERS, separated by colons, first in $LOAD_PATH.
  -r LIBRARY       Require LIBRARY before the program.

Line by line:
  -n               Run the program for each line of input, which is in $_.
  -p               As -n, and print $_ each time.
  -a               Split each line into $F.
  -FPATTERN        Split at PATTERN.
  -l               Chomp each line, and end each print as a line ends.
  -0[OCTAL]        End lines with this byte. -00 reads paragraphs, -0777 files.
  -i[SUFFIX]       Replace each input file with the output. With SUFFIX, keep
                   the original under its name and SUFFIX.

Encodings:
  -E EXTERNAL[:INTERNAL], --encoding=EXTERNAL[:INTERNAL],
  --external-encoding=NAME, --internal-encoding=NAME
                   Set the default encodings.
  -U               Set the default internal encoding to UTF-8.
  -Ke, -Ks, -Ku, -Kn
                   Set the source's and the default external encoding to
                   EUC-JP, Windows-31J, UTF-8 or binary.

Warnings and errors:
  -W0, -W1, -W2    Set the warning level. The default is 1.
  -w, --verbose    As -W2.
  -v               Print the version, then act as -w.
  -W:[no-]CATEGORY Switch deprecated, experimental, performance or
                   strict_unused_block warnings.
  -d, --debug      Set $DEBUG and $VERBOSE, and print each exception.
  --debug=frozen-string-literal
                   Say where a frozen string that is changed was made.
  --backtrace-limit=LINES
                   Shorten the backtraces that errors print.

Features:
  --enable=LIST, --disable=LIST
                   Switch gems, did_you_mean, error_highlight, rubyopt,
                   frozen-string-literal or all.

Source tools:
  -c               Check the syntax and exit.
  --check FILE...  Check the syntax of each file and exit.
  --dump=tokens    Print the program's tokens and exit.
  --dump=ast       Print its syntax tree and exit.
  --dump=insns     Print its instructions, slots and catch tables and exit.
  --precompile PATH...
                   Write NAME.rbc beside each NAME.rb, for `require` to load.
  --parser-summary Print, at exit, how much was parsed and compiled.

  --version, --copyright, -h, --help
                   Print that and exit.

RUBYOPT holds further options, and RUBYLIB further folders for $LOAD_PATH.
)";

}  // namespace carmine::cli
