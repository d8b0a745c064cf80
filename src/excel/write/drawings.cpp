#include "excel/write/drawings.hpp"

#include <algorithm>

namespace pyforcalc::excel::write {
namespace {

pugi::xml_node properties_of(const pugi::xml_node& picture) {
    return picture.child("xdr:nvPicPr").child("xdr:cNvPr");
}

void add_pictures_in(Package& package, const std::string& drawing, std::multimap<std::string, const Picture*>& wanted,
                     std::vector<DrawnPicture>& found) {
    const auto images = archive::relations_of(package.zip(), drawing);
    for (const auto& element : elements_named(package.root(drawing), "xdr:pic")) {
        const std::string id = element.child("xdr:blipFill").child("a:blip").attribute("r:embed").value();
        const auto image = std::ranges::find(images, id, &archive::Relation::id);
        if (const auto picture = wanted.extract(properties_of(element).attribute("name").value())) {
            found.push_back({.picture = picture.mapped(),
                             .element = element,
                             .image_part = image == images.end() ? "" : image->part});
        }
    }
}

} // namespace

std::vector<DrawnPicture> DrawnPicture::find(XlsxBook& book, const std::vector<Picture>& pictures) {
    std::map<std::int32_t, std::multimap<std::string, const Picture*>> by_sheet;
    for (const auto& each : pictures) {
        by_sheet[each.owner.sheet].emplace(each.name, &each);
    }
    std::vector<DrawnPicture> found;
    for (auto& [sheet, wanted] : by_sheet) {
        for (const auto& relation : archive::relations_of(book.package().zip(), book.parts().sheets.at(sheet).part)) {
            if (relation.kind == "drawing") {
                add_pictures_in(book.package(), relation.part, wanted, found);
            }
        }
    }
    return found;
}

bool DrawnPicture::is_grouped() const {
    return std::string_view(element.parent().name()) == "xdr:grpSp";
}

void DrawnPicture::remove() const {
    remove_element(is_grouped() ? element : element.parent());
}

void DrawnPicture::rename(std::size_t number) const {
    set_attribute(properties_of(element), "name", "Picture " + std::to_string(number));
}

void DrawnPicture::link_to(const std::string& reference) const {
    properties_of(element).remove_attribute("hidden");
    auto extension = element.child("xdr:nvPicPr").child("xdr:cNvPicPr").append_child("a:extLst").append_child("a:ext");
    set_attribute(extension, "uri", "{53484399-7A02-498B-ADA4-41CD10E50FAC}");
    const auto link = extension.append_child("aif:imageFormula");
    set_attribute(link, "xmlns:aif", "http://schemas.microsoft.com/office/drawing/2022/imageformula");
    set_attribute(link, "formula", reference);
}

} // namespace pyforcalc::excel::write
