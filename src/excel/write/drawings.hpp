#pragma once

#include "excel/write/rewrite.hpp"
#include "excel/write/xlsx_book.hpp"

namespace pyforcalc::excel::write {

// One of our pictures in an .xlsx file's drawings.
struct DrawnPicture {
    const Picture* picture = nullptr;
    pugi::xml_node element;
    std::string image_part;

    // All that are in the file.
    static std::vector<DrawnPicture> find(XlsxBook& book, const std::vector<Picture>& pictures);

    // One in a group can't leave it.
    [[nodiscard]] bool is_grouped() const;
    void remove() const;
    // From here on it is an ordinary picture.
    void rename(std::size_t number) const;
    // Excel then shows the picture that this cell holds.
    void link_to(const std::string& reference) const;
};

} // namespace pyforcalc::excel::write
