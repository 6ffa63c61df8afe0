#include "image/image.h"

#include <cstdio>

#include "image/default_image.h"
#include "interpreter/top_level.h"
#include "runtime/paths.h"

namespace juliet {

bool save_image(const ImageRequest& request) {
    ImageContents contents;
    for (Value name : library_sources()->values()) contents.sources.emplace_back(static_cast<Symbol*>(name)->view());
    contents.sources_hash = hash_of_sources(library_folder() + "/sysimg", contents.sources);
    contents.snapshot = take_snapshot();
    const std::string failure = write_image_file(request.path, contents);
    if (failure.empty()) return true;
    std::fprintf(stderr, "ERROR: cannot write the system image %s: %s\n", request.path.c_str(), failure.c_str());
    return false;
}

bool load_image(const char* path) {
    const std::unique_ptr<ImageFile> image = path != nullptr ? std::make_unique<ImageFile>(path) : open_default_image();
    if (image == nullptr) return false;
    if (image->fault().empty() && image->restore()) return true;
    std::fprintf(stderr, "ERROR: the system image %s %s; rebuild it with `juliet --output-sysimage %s SETUP.jl`\n",
                 image->path().c_str(), image->fault().c_str(), image->path().c_str());
    return false;
}

}  // namespace juliet
