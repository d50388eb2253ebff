// `weft cache`.
#pragma once

namespace weft::cli {

void showCache();
void clearCache();

} // namespace weft::cli
