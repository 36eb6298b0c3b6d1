// A host's own models and materials. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_ART_HPP
#define GROUNDWORK_ART_HPP

#include "handles.hpp"

#include <string_view>

namespace groundwork {

inline Result<std::string> recipe_add_art(const char *generator, std::string_view recipe,
                                          const std::vector<GwKitEntry> &entries,
                                          const std::vector<const char *> &materials = {}) {
    return detail::text(detail::list<char>(gw_recipe_add_art, generator, recipe.data(),
                                           recipe.size(), entries.data(), entries.size(),
                                           materials.data(), materials.size()));
}

} // namespace groundwork

#endif
