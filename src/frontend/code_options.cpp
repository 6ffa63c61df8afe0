#include "frontend/code_options.h"

#include "ir/lowered.h"

namespace juliet {

void apply_options(const CodeOptions& options, CodeInfo* code) {
    const unsigned cleared = (options.bounds == BoundsOption::Always ? lowered::kInbounds : 0) |
                             (options.inlines ? 0 : lowered::kInlineCall);
    const unsigned added = (options.bounds == BoundsOption::Never ? lowered::kInbounds : 0) |
                           (options.inlines ? 0 : lowered::kNoInlineCall);
    if (cleared == 0 && added == 0) return;
    for (lowered::Statement& statement : code->statements->as_span<lowered::Statement>()) {
        const auto flags = static_cast<uint8_t>((statement.flags & ~cleared) | added);
        if (flags != statement.flags) statement.flags = flags;  // a page of the image is copied when it is written
    }
    if (!options.inlines) code->flags = (code->flags & ~kInlineHint) | kNoInlineHint;
}

}  // namespace juliet
