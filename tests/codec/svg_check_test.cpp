#include "codec/svg_check.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::codec {
namespace {

std::string svg_around(const std::string& body) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">)" + body + "</svg>";
}

void expect_svg_fault(const std::string& svg, const std::string& words) {
    EXPECT_THAT(svg_fault(svg).value_or("accepted"), testing::HasSubstr(words)) << svg;
}

TEST(SvgCheck, AcceptsWhatIsSelfContained) {
    for (
        const char* body : {
            R"x(<use xlink:href="#a" clip-path="url(#b)" style="fill: URL( '#c' )"/>)x",
            R"(<image href="data:image/png;base64,&#10;iVBORw0KGgoAAAA"/><image href="data:image/jpeg;base64,/9j/4A"/>)",
            R"(<style>*{stroke: red} /* note */</style><text>url(other.css) @import C:\ href="x"</text>)",
            R"(<!-- <script/> -->)",
        }) {
        EXPECT_EQ(svg_fault("<?xml version='1.0'?><!DOCTYPE svg>" + svg_around(body)), std::nullopt) << body;
    }
}

TEST(SvgCheck, RefusesLinks) {
    for (const char* body : {
             R"(<image href="other.png"/>)",
             R"(<image xlink:href="other.png"/>)",
             R"(<use xmlns:x="http://www.w3.org/1999/xlink" x:href="other.svg#a"/>)",
             R"(<image href="&#111;ther.png"/>)",
             R"(<image href=""/>)",
             R"(<g xml:base="other/"/>)",
             R"(<image href="data:image/svg+xml;base64,PHN2Zy8+"/>)",
             R"(<image href="data:image/png;base64,PHN2Zy8+"/>)",
         }) {
        expect_svg_fault(svg_around(body), "links to");
    }
    expect_svg_fault(svg_around(R"(<set attributeName="xlink:href" to="other.png"/>)"), "animates");
}

TEST(SvgCheck, RefusesStylesThatLoadSomething) {
    for (const char* body : {
             R"x(<g fill="url(other.svg#a)"/>)x",
             R"x(<g style="fill: url(#a); stroke: URL ( 'other.svg' )"/>)x",
             R"(<style>@IMPORT "other.css";</style>)",
             R"(<style>@im<![CDATA[po]]><!-- -->rt "other.css";</style>)",
             R"(<style>g { fill: u/**/rl(other.svg) }</style>)",
             R"(<style>g { fill: \75rl(other.svg) }</style>)",
             R"(<style>g { fill: image-set("other.png" 1x) }</style>)",
         }) {
        expect_svg_fault(svg_around(body), "a style refers");
    }
}

TEST(SvgCheck, RefusesScripts) {
    for (const char* body : {"<script/>", "<s:script xmlns:s='s'/>", "<g onload='f()'/>", "<foreignObject/>"}) {
        expect_svg_fault(svg_around(body), "script");
    }
}

TEST(SvgCheck, RefusesEntitiesAndStylesheets) {
    expect_svg_fault("<!DOCTYPE svg [<!ENTITY e SYSTEM 'other.txt'>]>" + svg_around("&e;"), "DOCTYPE");
    expect_svg_fault("<!DOCTYPE svg SYSTEM 'other.dtd'>" + svg_around(""), "DOCTYPE");
    expect_svg_fault("<?xml-stylesheet href='other.css'?>" + svg_around(""), "xml-stylesheet");
}

TEST(SvgCheck, RefusesWhatIsNoSvg) {
    for (const char* bytes : {"", "\x1f\x8b compressed", "<svg>", "<svg/><svg/>", "<svg>&e;</svg>"}) {
        expect_svg_fault(bytes, "well-formed");
    }
    expect_svg_fault("<html/>", "root element");
    std::string deep = "<svg>";
    for (int level = 0; level < 300; ++level) {
        deep += "<g>";
    }
    expect_svg_fault(deep, "too deeply");
}

} // namespace
} // namespace pyforcalc::codec
