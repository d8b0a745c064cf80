#include "script/operations.hpp"

#include "edit/address.hpp"
#include "formula/formula_display.hpp"
#include "office/short_text.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/ReferenceFlags.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/sheet/XNamedRanges.hpp>
#include <com/sun/star/sheet/XSheetAnnotationAnchor.hpp>
#include <com/sun/star/sheet/XSheetAnnotationsSupplier.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/text/XTextRange.hpp>

namespace pyforcalc::script {
namespace {

Reference<css::sheet::XNamedRanges> names_of(const Document& document) {
    return as<css::sheet::XNamedRanges>(property_of(document.model(), "NamedRanges"));
}

// As it was parsed in A1 of this sheet.
void pin(css::sheet::SingleReference& reference, std::int32_t sheet) {
    namespace relative = css::sheet::ReferenceFlags;
    if ((reference.Flags & relative::COLUMN_RELATIVE) != 0) {
        reference.Column = reference.RelativeColumn;
    }
    if ((reference.Flags & relative::ROW_RELATIVE) != 0) {
        reference.Row = reference.RelativeRow;
    }
    if ((reference.Flags & relative::SHEET_RELATIVE) != 0) {
        reference.Sheet = sheet + reference.RelativeSheet;
    }
    reference.Flags &= ~(relative::COLUMN_RELATIVE | relative::ROW_RELATIVE | relative::SHEET_RELATIVE);
}

// Without its dollar signs, a name would mean other cells in each formula that uses it.
void pin_references(Sequence<css::sheet::FormulaToken>& tokens, std::int32_t sheet) {
    for (auto& token : std::span(tokens.getArray(), tokens.getLength())) {
        if (css::sheet::SingleReference cell; token.Data >>= cell) {
            pin(cell, sheet);
            cell.Flags |= css::sheet::ReferenceFlags::SHEET_3D;
            token.Data <<= cell;
        } else if (css::sheet::ComplexReference range; token.Data >>= range) {
            pin(range.Reference1, sheet);
            pin(range.Reference2, sheet);
            range.Reference1.Flags |= css::sheet::ReferenceFlags::SHEET_3D;
            token.Data <<= range;
        }
    }
}

// A name can stand for a cell that Python reads.
void begin_name_change(const Operation& operation, const std::string& what) {
    operation.step.catch_up();
    operation.step.begin_change_of({.first = operation.document().whole_sheet(0).last()});
    operation.step.journal().note(what, to_utf8(operation.text("name")));
}

Json set_name(const Operation& operation) {
    const auto names = names_of(operation.document());
    const auto name = operation.text("name");
    const Position base{.sheet = active_sheet(operation.document())};
    auto tokens = operation.step.parse(view_of(operation.text("formula")), base).tokens;
    pin_references(tokens, base.sheet);
    const bool is_new = names->hasByName(name) == 0;
    begin_name_change(operation, is_new ? "name added" : "name redefined");
    if (is_new && error_of([&] { names->addNewByName(name, "0", address_of(base), 0); })) {
        throw std::runtime_error("Calc refused the name " + to_utf8(name) +
                                 ". Use letters, digits and _, and nothing like a cell's address");
    }
    as<css::sheet::XFormulaTokens>(names->getByName(name))->setTokens(tokens);
    return {};
}

Json delete_name(const Operation& operation) {
    if (names_of(operation.document())->hasByName(operation.text("name")) == 0) {
        throw std::invalid_argument("The workbook has no name " + to_utf8(operation.text("name")));
    }
    begin_name_change(operation, "name deleted");
    operation.step.expect_broken_references();
    names_of(operation.document())->removeByName(operation.text("name"));
    return {};
}

Json read_names(const Operation& operation) {
    auto found = Json::object();
    const auto names = names_of(operation.document());
    const auto listed = names->getElementNames();
    for (const auto& name : items(listed)) {
        const auto content = as<css::sheet::XNamedRange>(names->getByName(name))->getContent();
        found[to_utf8(name)] = valid_utf8(as_written(u'=' + to_utf16(content)));
    }
    return found;
}

Json set_comment(const Operation& operation) {
    const Block cell{.first = operation.block().first};
    const auto text = operation.text("text");
    operation.begin_change(text.isEmpty() ? "comments removed" : "comments", cell);
    if (text.isEmpty()) {
        as<css::sheet::XSheetOperation>(operation.document().range(cell))
            ->clearContents(css::sheet::CellFlags::ANNOTATION);
    } else {
        as<css::sheet::XSheetAnnotationsSupplier>(operation.document().sheet(cell.first.sheet))
            ->getAnnotations()
            ->insertNew(address_of(cell.first), text);
    }
    return {};
}

Json read_comment(const Operation& operation) {
    const auto cell = as<css::sheet::XSheetAnnotationAnchor>(operation.document().cell(operation.block().first));
    return to_utf8(as<css::text::XTextRange>(cell->getAnnotation())->getString());
}

} // namespace

Operations label_operations() {
    return {{"set_name", set_name},
            {"delete_name", delete_name},
            {"names", read_names},
            {"set_comment", set_comment},
            {"comment", read_comment}};
}

} // namespace pyforcalc::script
