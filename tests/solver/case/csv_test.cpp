#include <gmock/gmock.h>

#include "solver/case/csv_table.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using CsvRows = std::vector<std::vector<double>>;

const std::vector<CsvColumn> time_and_value{{{"time", "t"}, dimension::time},
                                            {{"value", "current", "voltage"}}};

/// With the first column in SI.
CsvRows rows_of(const std::string& text, const std::vector<CsvColumn>& wanted = time_and_value) {
  const Scratch scratch;
  const CsvTable table = read_csv_table(scratch.write("a.csv", text), wanted);
  const Unit unit = table.headings[0].unit(wanted[0].dimension, si_vacuum).value_or(Unit{});
  CsvRows rows;
  for (const CsvTable::Row& row : table.rows) {
    rows.push_back(row.values);
    rows.back()[0] = unit.to_si(row.values[0]);
  }
  return rows;
}

TEST(Csv, GivesTheSameRowsHoweverTheyAreSaved) {
  using namespace std::string_literals;
  for (const std::string& text : std::vector<std::string>{
           "0,1.5\n2,-3\n", "0;1,5\r\n2;-3", "0\t1,5\n2\t\u22123\n", "  0   1,5\n  2  -3\n",
           "\"0\",\"1,5\"\n\"2\", \"-3\"\n", "0,+1.5e0,,\n,,,\n \n2,-3,,\n", ",0,1.5\n,2,-3\n",
           "sep=:\nx:y\n0:1.5\n2:-3\n", "# made in 2016\n% by hand\n0,1.5\n#1,7\n// gap\n2,-3\n",
           "A 5\" pipe\nrate,1e9\nrange,0,10\ntime,value\n-,-\n0,1.5\n2,-3\n", "Current,Time\n1.5,0\n-3,2\n",
           "# value time\n1.5 0\n-3 2\n", "Strom;Zeit [s]\n1,5;0\n-3;2\n",
           "time,temperature,current\n0,20,1.5\n2,21,-3\n", "t,current,value\n0,7,1.5\n2,7,-3\n",
           ",x,y\n0,0,1.5\n1,2,-3\n", "x,y,remarks\n0,1.5,\"two\nlines, \"\"quoted\"\"\"\n2,-3\n",
           "first,0,1.5\nsecond,2,-3\n",
           "\xFF\xFE"
           "0\0\t\0"
           "1\0.\0"
           "5\0\n\0"
           "2\0\t\0-\0"
           "3\0"s}) {
    EXPECT_EQ(rows_of(text), (CsvRows{{0, 1.5}, {2, -3}})) << text;
  }
}

TEST(Csv, FindsTheUnitInAHeading) {
  for (const char* header :
       {"time (us),y", "TIME [US],Y", "t/\u00B5s,y", "time_us,y", "Time in microseconds,y", "t (in usec),y",
        "time \uFF08\u03BCs\uFF09,y", "t (\xB5s),y", "time,y\nus,A", "x,y\nus,A", "time (us),y\n-,-",
        "\"time\n(us)\",y", "# time (us),y", "time (us),y\n# a note"}) {
    EXPECT_EQ(rows_of(header + std::string("\n2,3\n")), (CsvRows{{2e-6, 3}})) << header;
  }
  for (const char* header : {"time (us)  y (A)", "t / us  y", "# time in us, value", "time us\tvalue"})
    EXPECT_EQ(rows_of(header + std::string("\n2 3\n")), (CsvRows{{2e-6, 3}})) << header;
}

TEST(Csv, TakesNoUnitInANormalizedCase) {
  EXPECT_FALSE(CsvHeading("time (a/c)", "", {}).unit(dimension::time, Vacuum{}));
  EXPECT_THAT([] { return CsvHeading("time (ns)", "", {}).unit(dimension::time, Vacuum{}); },
              testing::ThrowsMessage<InputError>(HasSubstr("needs 'units: si'")));
}

TEST(Csv, ReadsThreeColumns) {
  const std::vector<CsvColumn> optical{{{"wavelength"}, dimension::length}, {{"n"}}, {{"k"}}};
  EXPECT_EQ(rows_of("k,n,Wavelength (nm)\n3,2,500\n", optical), (CsvRows{{5e-7, 2, 3}}));
  EXPECT_EQ(rows_of("0.5 2 3\n", optical), (CsvRows{{0.5, 2, 3}}));
}

TEST(Csv, NamesTheLineAndTheCauseOfADoubt) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "a.csv: error: found no row of 2 numbers (time, value)"},
      {"time,value\n#DIV/0!,1\n2,3\n", ":2:1: error: column 1 (time) has '#DIV/0!'"},
      {"0,n/a\n2,3\n", ":1:1: error: column 2 (value) has 'n/a'"},
      {"0;x\n2,3\n", ":1:1: error: column 1 (time) has '0;x'"},
      {"0,1\n2,nan\n", ":2:1: error: column 2 (value) has 'nan'"},
      {"0,1\n2\n", ":2:1: error: column 2 (value) is empty"},
      {"0,1\ntime,value\n2,3\n", ":2:1: error: column 1 (time) has 'time'"},
      {"0,1\n0,5,2\n", ":2:1: error: column 3 makes more columns of numbers than the 2 needed"},
      {"time,value\n0,1\n0,5,2\n", ":3:1: error: column 3 has a number but no heading"},
      {"time,ch1,ch2\n0,n/a,1\n2,3,4\n", "say which to use with the heading 'value'"},
      {"time,current,voltage\n0,1,2\n", ":1:1: error: the heading 'current' and 'voltage' could both be"},
      {"time (min),value\n0,1\n", ":1:1: error: the heading 'time (min)' has 'min'"},
      {"time (10 ns),value\n0,1\n", "'10 ns', which is not a known unit"},
      {"0;1.5\n1,5;2\n", ":2:1: error: the numbers have both points and commas"},
      {"0\t1\n1\t1,250\n", ":2:1: error: the comma in '1,250' may mark decimals or thousands"},
      {"0,1\n2,\"3\n4,5\n", ":2:1: error: a quote on this line is never closed"},
      {"0,1" + std::string(20'000, ','), "more than 16384 cells"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([&] { rows_of(text); }, testing::ThrowsMessage<InputError>(HasSubstr(cause)))
        << text.substr(0, 80);
  }
}

}  // namespace
}  // namespace stencilsim
