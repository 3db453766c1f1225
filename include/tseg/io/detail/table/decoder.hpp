#pragma once

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <iconv.h>

#include <tseg/io/input.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

/// What to do with a file that is not text in that encoding. Its name may say what it is instead.
inline std::string advice_on_binary(std::string_view name, std::string_view encoding) {
  struct Format {
    std::string_view endings, advice;
  };
  static constexpr std::array<Format, 10> formats{{
      {"gz", "is compressed with gzip; unpack it, or pipe `gzip -dc FILE` in and read -"},
      {"bz2", "is compressed with bzip2; unpack it, or pipe `bzip2 -dc FILE` in and read -"},
      {"xz", "is compressed with xz; unpack it, or pipe `xz -dc FILE` in and read -"},
      {"zst", "is compressed with zstd; unpack it, or pipe `zstd -dc FILE` in and read -"},
      {"zip 7z tar tgz rar", "is an archive; unpack it, and read the table inside"},
      {"xlsx xlsm xlsb", "is an Excel workbook; save the sheet as CSV"},
      {"xls",
       "is an Excel workbook; save the sheet as CSV or, if it is text under that name, give --encoding"},
      {"ods numbers", "is a spreadsheet; save the sheet as CSV"},
      {"parquet feather arrow", "is a binary data frame; export it as CSV, as pandas' to_csv does"},
      {"npy npz mat h5 hdf5 nc", "holds binary arrays; export the series as CSV"},
  }};
  const std::size_t point = name.rfind('.');
  const std::string_view ending = point == name.npos ? "" : name.substr(point + 1);
  for (const auto& [endings, advice] : formats) {
    if (is_one_of(ending, endings)) return message_of("by its name, this .", ending, " file ", advice);
  }
  return "this is not " + printable(encoding) +
         " text; save the file as CSV in UTF-8, or name its encoding, such as --encoding windows-1252 or "
         "--encoding utf-16";
}

/// Turns an input's bytes into UTF-8, a chunk at a time.
class Decoder {
 public:
  explicit Decoder(const std::string& encoding) : from_utf8_(is_one_of(encoding, "utf-8 utf8")) {
    iconv_t opened = ::iconv_open("UTF-8", encoding.c_str());
    require(reinterpret_cast<std::intptr_t>(opened) != -1, "--encoding ", in_quotes(encoding),
            " is unknown; `iconv -l` lists the names");
    converter_.reset(opened);
  }

  /// Appends the next chunk, up to the first bytes that are not text. Returns false at the end.
  bool append(Input& input, std::string& text) {
    const std::size_t arrived = input.read(raw_.data() + held_, raw_.size() - held_);
    const std::string_view bytes(raw_.data(), held_ + arrived);
    const std::size_t start = text.size();
    if (arrived == 0 && held_ > 0) {
      broken_ = true;
    } else if (from_utf8_ && is_ascii(bytes)) {
      text += bytes;
      cut_at(text.find('\0', start), text);
    } else {
      convert(bytes.size(), text);
      cut_at(first_fault(text, start), text);
    }
    return arrived > 0 && !broken_;
  }

  bool broken() const { return broken_; }

 private:
  /// With no bytes, iconv gives up the letter that it held back in case an accent followed.
  void convert(std::size_t size, std::string& text) {
    constexpr std::size_t most_growth = 16;
    std::size_t room = most_growth * (size + 1);
    text.resize(text.size() + room);
    char* from = raw_.data();
    char* to = text.data() + text.size() - room;
    const std::size_t result = ::iconv(converter_.get(), size > 0 ? &from : nullptr, &size, &to, &room);
    broken_ = result == std::string::npos && errno != EINVAL;
    text.resize(text.size() - room);
    held_ = size;
    std::char_traits<char>::move(raw_.data(), from, held_);
  }

  /// A null, or a code past U+10FFFF, which iconv lets through.
  static std::size_t first_fault(std::string_view text, std::size_t from) {
    for (std::size_t i = from; i < text.size(); ++i) {
      const auto byte = static_cast<unsigned char>(text[i]);
      if (byte == 0 || (byte >= 0xF4 && character_length(text.substr(i)) == 0)) return i;
    }
    return text.npos;
  }

  void cut_at(std::size_t fault, std::string& text) {
    if (fault == text.npos) return;
    text.resize(fault);
    broken_ = true;
  }

  static bool is_ascii(std::string_view bytes) {
    std::uint64_t bits = 0, word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
      bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
      bits |= word;
    }
    for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
    return (bits & 0x8080'8080'8080'8080) == 0;
  }

  struct Close {
    void operator()(iconv_t converter) const { ::iconv_close(converter); }
  };

  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> converter_;
  std::string raw_ = std::string(1 << 16, '\0');
  std::size_t held_ = 0;  // bytes of a character that the last chunk cut
  bool from_utf8_, broken_ = false;
};

}  // namespace tseg::io::detail
