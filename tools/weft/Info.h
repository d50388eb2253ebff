#pragma once

namespace weft::cli {

/// `weft info`: the device, where its workers run, the cache, the registration and a self-test. Fails, after printing
/// all that, if the self-test does.
void printInfo(bool AsJson);

} // namespace weft::cli
