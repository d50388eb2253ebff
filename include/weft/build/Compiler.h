// Requests to weftc, past the cache. Processes are started as needed and kept for the next request until they exit.
// A compiler that crashes, runs away or cannot be started gives a failed result whose log says so.
#pragma once

#include "weft/abi/Requests.h"
#include "weft/build/Variant.h"

namespace weft::abi {
struct InventoryRequest;
struct InventoryResult;
struct LayoutRequest;
struct LayoutResult;
struct SymbolRequest;
struct SymbolResult;
namespace scalar {
struct Kernel;
struct Request;
} // namespace scalar
} // namespace weft::abi

namespace weft::build {

abi::BuildResult askCompiler(const abi::CompileRequest &Request);
abi::BuildResult askCompiler(const abi::LinkRequest &Request);
abi::LayoutResult askCompiler(const abi::LayoutRequest &Request);
abi::SymbolResult askCompiler(const abi::SymbolRequest &Request);
abi::InventoryResult askCompiler(const abi::InventoryRequest &Request);
abi::scalar::Kernel askCompiler(const abi::scalar::Request &Request);

/// A request that nobody awaits does not count against compilerLimit(), so it never makes another wait.
abi::GenerateResult askCompiler(const abi::GenerateRequest &Request, Urgency When);

/// The CPU time that the calling thread's requests have taken so far.
uint64_t compilerNanosecondsOfThisThread();

/// How many requests are served at once; at least 2.
unsigned compilerLimit();

/// Tells one build of weftc from any other, for cache keys. Empty if results must not be cached: weftc cannot be read,
/// or has been replaced since this process first looked.
std::string compilerId();

} // namespace weft::build
