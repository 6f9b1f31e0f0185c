#include <gmock/gmock.h>

#include "solver/fdtd/sources/sample_file.hpp"
#include "tests/solver/case/data_file.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using CsvRows = std::vector<Point>;

CsvRows rows_of(const std::string& text, const Vacuum& vacuum = si_vacuum) {
  return fdtd::read_sample_file(DataFile(text).key(), vacuum);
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

TEST(Csv, FindsTheUnitOfTime) {
  const CsvRows expected{{0, 1}, {2e-6, 3}};
  for (const char* header : {"time (us),y",
                             "TIME [US],Y",
                             "t/\u00B5s,y",
                             "time_us,y",
                             "Time in microseconds,y",
                             "t (in usec),y",
                             "time \uFF08\u03BCs\uFF09,y",
                             "t (\xB5s),y",
                             "time,y\nus,A",
                             "x,y\nus,A",
                             "time (us),y\n-,-",
                             "\"time\n(us)\",y",
                             "# time (us),y",
                             "time (us),y\n# a note",
                             "time.us,y",
                             "timeus,y",
                             "time_us_shifted,y",
                             "us",
                             "# time in us",
                             "# t/us y",
                             "# Column 1: time (us)\n# Column 2: y",
                             "Horizontal Units,us\nrise time (ns),3\nTIME,CH1",
                             "Units: us, V\ntime,value"}) {
    EXPECT_EQ(rows_of(header + std::string("\n0,1\n2,3\n")), expected) << header;
  }
  for (const char* header :
       {"time (us)  y (A)", "t / us  y", "# time in us, value", "time us\tvalue", "time y\n(us) (V)"})
    EXPECT_EQ(rows_of(header + std::string("\n0 1\n2 3\n")), expected) << header;
  EXPECT_EQ(rows_of("X,CH1,Start,Increment,\nSequence,Volt,-2e-6,2e-6\n1,1,\n2,3,\n"), expected);
}

TEST(Csv, ScalesValuesByTheirUnit) {
  for (const auto& [header, factor] :
       std::vector<std::pair<std::string, double>>{{"t,current (mA)", 1e-3},
                                                   {"t,current (milliamps)", 1e-3},
                                                   {"t,current_ma", 1e-3},
                                                   {"t,I/\u00B5A", 1e-6},
                                                   {"t,current (MA)", 1e6},
                                                   {"T,VOLTAGE (KV)", 1e3},
                                                   {"t,field (kV/cm)", 1e5},
                                                   {"t,field_kV_cm", 1e5},
                                                   {"t,E in volts per millimetre", 1e3},
                                                   {"t,E [kV cm^-1]", 1e5},
                                                   {"t,J (mA/cm²)", 10},
                                                   {"t,E (MV/m)", 1e6},
                                                   {"Time,Channel A\n(s),(mV)", 1e-3},
                                                   {"x-axis,1\nsecond,Volt", 1},
                                                   {"Vertical Units,mV\nTIME,CH1", 1e-3},
                                                   {"t,signal (arb. units)", 1},
                                                   {"t,E(t)", 1},
                                                   {"time,V(out)", 1},
                                                   {"t,I(mA)", 1e-3},
                                                   {"t,currentmA", 1e-3},
                                                   {"t,E_kVcm", 1e5},
                                                   {"t,E(t) mV", 1e-3},
                                                   {"t,voltage_mVpp", 1e-3},
                                                   {"t,E_mV_app", 1e-3},
                                                   {"t,intensity (mA)", 1e-3},
                                                   {"# t I [mA]", 1e-3},
                                                   {"# t [s]   I [mA]", 1e-3},
                                                   {"# t/s I/mA", 1e-3},
                                                   {"# Column 1: time\n# Column 2: I (mA)", 1e-3},
                                                   {"# time as measured\nt,signal_av", 1}}) {
    EXPECT_DOUBLE_EQ(rows_of(header + "\n0,1\n2,3\n")[0][1], factor) << header;
  }
}

TEST(Csv, TakesNoUnitOfTimeInANormalizedCase) {
  EXPECT_EQ(rows_of("time (a/c),y\n0,1\n2,3\n", Vacuum{})[1][0], 2);
  EXPECT_THAT([] { rows_of("time (ns),y\n0,1\n2,3\n", Vacuum{}); },
              testing::ThrowsMessage<InputError>(HasSubstr("needs 'units: si'")));
}

TEST(Csv, RefusesAHeadingThatItCannotFollow) {
  for (const auto& [header, cause] : std::vector<std::pair<std::string, const char*>>{
           {"time (min),value", ":1:1: error: the heading 'time (min)' has 'min'"},
           {"time in minutes,value", "'minutes'"},
           {"time (10 ns),value", "'10 ns', which is not a known unit"},
           {"time x 1e-9 s,value", "has a factor"},
           {"time (ns),value\nus,V", "stands over another unit"},
           {"frequency,amplitude", "is not a time"},
           {"TIME (NS),CURRENT (MA)", "milli or mega"},
           {"t,signal (dBm)", "'dBm'"},
           {"t,signal_dB", "'dB'"},
           {"t,field kV/mil", "'kV/mil'"},
           {"t,value\nns,furlong", "'furlong'"},
           {"time (ns),intensity", "'intensity' is not an amplitude"},
           {"t,dI/dt", "is not an amplitude"},
           {"t,|E|^2", "is not an amplitude"},
           {"t,p (Pa)", "'Pa'"}}) {
    EXPECT_THAT([&] { rows_of(header + "\n0,1\n2,3\n"); },
                testing::ThrowsMessage<InputError>(HasSubstr(cause)))
        << header;
  }
}

TEST(Csv, NamesTheLineAndTheCauseOfADoubt) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "a.csv: error: found no row of numbers (time and value)"},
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
