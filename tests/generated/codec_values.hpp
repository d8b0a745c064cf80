#pragma once

// The codec's types whose fields depend on each other, or are private.

#include "codec/grid_builder.hpp"
#include "codec/messages.hpp"
#include "generated/values.hpp"

namespace pyforcalc::generated {

codec::Grid make(As<codec::Grid>, Source& source);
codec::GridBuilder make(As<codec::GridBuilder>, Source& source);
codec::ColumnSurvey make(As<codec::ColumnSurvey>, Source& source);
codec::DataFrame make(As<codec::DataFrame>, Source& source);
codec::Image make(As<codec::Image>, Source& source);
codec::Writer make(As<codec::Writer>, Source& source);
// An envelope, a payload or a frame: valid, or damaged in a few places.
codec::ByteView make(As<codec::ByteView>, Source& source);
codec::Reader make(As<codec::Reader>, Source& source);

std::string show(As<codec::Grid>, const codec::Grid& grid);
std::string show(As<codec::GridBuilder>, codec::GridBuilder builder);
std::string show(As<codec::ColumnSurvey>, const codec::ColumnSurvey& survey);
std::string show(As<codec::Writer>, const codec::Writer& writer);
std::string show(As<codec::Reader>, codec::Reader reader);

} // namespace pyforcalc::generated
