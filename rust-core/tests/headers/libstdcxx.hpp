// flags: -std=c++17
// generated from these headers
#include <chrono>
#include <complex>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <thread>
#include <unordered_map>

// With these, clang emits every member, and not only those that are used.
template class std::basic_ios<char>;
template class std::basic_istream<char>;
template class std::basic_ostream<char>;
template class std::basic_iostream<char>;
template class std::basic_streambuf<char>;
template class std::basic_filebuf<char>;
template class std::basic_ifstream<char>;
template class std::basic_ofstream<char>;
template class std::basic_stringbuf<char>;
template class std::basic_stringstream<char>;
template class std::basic_string<char>;
template class std::basic_string<wchar_t>;
template class std::num_get<char>;
template class std::num_put<char>;
template class std::money_get<char>;
template class std::money_put<char>;
template class std::time_get<char>;
template class std::time_put<char>;

void useContainers(std::map<int, int> &map, std::list<int> &list, std::unordered_map<std::string, int> &table) {
  map[1] = table["key"];
  map.erase(2);
  list.push_back(1);
  list.sort();
  list.reverse();
}

void useStreams(std::string &line, std::complex<double> &number) {
  std::getline(std::cin >> std::ws >> line >> number, line);
  std::cout << std::setw(8) << line + "!" << number << std::regex_match(line, std::regex("a*")) << std::endl;
}

void useThreads(std::condition_variable &condition, std::unique_lock<std::mutex> &lock) {
  std::thread([] {}).join();
  std::async([] { return std::thread::hardware_concurrency(); }).get();
  condition.wait_for(lock, std::chrono::seconds(std::random_device()()));
  condition.notify_all();
}

void useFiles(const std::filesystem::path &path) {
  std::filesystem::create_directories(path / "results");
  for (const auto &entry : std::filesystem::directory_iterator(path.parent_path()))
    if (entry.file_size() == 0)
      throw std::runtime_error(entry.path().string());
}
