#pragma once

// The host's side of the conversation. Packing gives a whole frame; unpacking takes a payload and throws WireError.

#include "codec/envelopes.hpp"

#include <string>
#include <variant>

namespace pyforcalc::codec {

struct Configuration {
    std::uint64_t cells_out = 0;
    std::uint64_t picture_bytes = 0;
    std::uint64_t output_bytes = 0;
    WirePolicy policy;

    bool operator==(const Configuration&) const = default;
};

// 1899-12-30, in days from 1970-01-01.
inline constexpr std::int32_t usual_null_date = -25569;

struct Call {
    std::u16string code;
    MultiData arguments{};
    std::int32_t null_date = usual_null_date;
    bool keeps_result = false; // in the worker, for a handle
    // For a Python cell or a function: which it is, and what each argument stands for. See
    // docs/internals/wire-format.md.
    std::u16string form{};

    [[nodiscard]] bool may_leave_object() const {
        return keeps_result || form.starts_with(u"values") || form.starts_with(u"object");
    }
};

// A range for the worker to hold.
struct HeldRange {
    CalcRange range;
    std::int32_t null_date = usual_null_date;
};

struct Scripts {
    std::u16string initialization;
    bool shared_namespace = false;
    std::u16string options{}; // see docs/internals/wire-format.md

    bool operator==(const Scripts&) const = default;
};

// What is asked of Python besides running a cell. docs/internals/wire-format.md lists the services.
struct ServiceRequest {
    std::u16string service;
    std::u16string text{};
};

// UTF-8, as far as the sender cared.
struct Failure {
    std::string message;
    std::string traceback{};

    bool operator==(const Failure&) const = default;
};

using Result = std::variant<Failure, Grid, DataFrame, Image>;

struct Reply {
    std::uint32_t call_id = 0;
    std::string output{};
    Result result;
    std::string remarks{}; // notes, and what a Python cell did to its names
};

Writer pack_configure(const Configuration& configuration);
Writer pack_release(std::span<const HandleId> ids);
// These frames borrow from their arguments. What a call leaves in the worker is kept under `result_id`.
Writer pack_call(std::uint32_t call_id, const Call& call, WirePolicy policy, HandleId result_id = {});
Writer pack_hold(std::uint32_t call_id, HandleId id, const HeldRange& held, WirePolicy policy);
Writer pack_scripts(std::uint32_t call_id, const Scripts& scripts);
Writer pack_service(std::uint32_t call_id, const ServiceRequest& request);

// Python's version.
std::string unpack_hello(ByteView payload);
Reply unpack_reply(ByteView payload);

} // namespace pyforcalc::codec
