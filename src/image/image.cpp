#include "image/image.h"

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "image/default_image.h"
#include "image/processor.h"
#include "interpreter/top_level.h"
#include "ir/ssa_shelving.h"
#include "jitlayers/ahead_of_time.h"
#include "jitlayers/saved_code.h"
#include "runtime/paths.h"

namespace juliet {
namespace {

// The image that this process started from, if it was not the default one.
char user_image[PATH_MAX];
uint64_t user_image_code = 0;

// A new image does not copy the native code of the one that it extends, so it has to know where that is.
void name_inherited_code() {
    for (Value item : jit::saved_parts()->values()) {
        auto* part = static_cast<jit::SavedPart*>(item);
        if (part->info().hash == user_image_code) gc::store(part, part->file, make_string(user_image));
    }
}

void shelve_cached_ir() {
    ssa::Shelver shelver;
    for (const CodeInstance* code : reachable_code_instances()) {
        // Cached method lookups have no instance, and other interpreters may cache anything.
        if (code->instance == nullptr || code->owner != nullptr) continue;
        if (auto* compacted = as<SimpleVector>(code->inferred)) shelver.shelve(compacted);
    }
}

std::string write_image(const ImageRequest& request) {
    ImageContents contents;
    if (request.has_native_code) {
        const std::string cpu = request.cpu_target != nullptr ? request.cpu_target : "native";
        jit::SharedObject code = jit::compile_ahead_of_time(cpu);
        if (!code.error.empty()) return code.error;
        contents.shared_object = std::move(code.bytes);
        if (!contents.shared_object.empty()) {
            contents.processor_features = cpu == "native" ? processor_features() : processor_features(cpu);
        }
    }
    name_inherited_code();
    shelve_cached_ir();
    for (Value name : library_sources()->values()) contents.sources.emplace_back(static_cast<Symbol*>(name)->view());
    contents.sources_hash = hash_of_sources(library_folder() + "/sysimg", contents.sources);
    contents.snapshot = take_snapshot();
    return write_image_file(request.path, contents);
}

// Gives what is wrong with the image, or an empty string.
std::string load_native_code(const ImageFile& image) {
    for (Value item : jit::saved_parts()->values()) {
        const auto* part = static_cast<jit::SavedPart*>(item);
        std::string path = image.path();
        if (part->info().hash != image.code_hash()) {
            const std::unique_ptr<ImageFile> extended =
                part->file != nullptr ? std::make_unique<ImageFile>(part->file->data()) : open_default_image();
            if (extended == nullptr) return "extends the default image, which is missing";
            path = extended->path();
            if (!extended->fault().empty()) return "extends " + path + ", which " + extended->fault();
            if (extended->code_hash() != part->info().hash) return "extends " + path + ", which has changed";
        }
        if (const std::string error = jit::load_saved_part(part, path); !error.empty())
            return "cannot be loaded (" + error + ")";
    }
    return "";
}

}  // namespace

bool save_image(const ImageRequest& request) {
    std::string failure;
    if (Value exception = catching([&] { failure = write_image(request); })) failure = describe(exception);
    if (failure.empty()) return true;
    std::fprintf(stderr, "ERROR: cannot write the system image %s: %s\n", request.path.c_str(), failure.c_str());
    return false;
}

bool load_image(const char* path) {
    const std::unique_ptr<ImageFile> image = path != nullptr ? std::make_unique<ImageFile>(path) : open_default_image();
    if (image == nullptr) return false;
    if (path != nullptr && realpath(path, user_image) != nullptr) user_image_code = image->code_hash();
    const std::string fault = image->fault().empty() && image->restore() ? load_native_code(*image) : image->fault();
    if (fault.empty()) return true;
    if (is_standalone) {
        std::fprintf(stderr, "ERROR: this program's file %s\n", fault.c_str());
        return false;
    }
    std::fprintf(stderr, "ERROR: the system image %s %s; rebuild it with `juliet --output-sysimage %s SETUP.jl`\n",
                 image->path().c_str(), fault.c_str(), image->path().c_str());
    return false;
}

}  // namespace juliet
