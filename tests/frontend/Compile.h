#pragma once

#include "weft/compiler/frontend/Frontend.h"

#include <gmock/gmock.h>

namespace weft::test {

/// As clBuildProgram would ask on a device with the usual features.
abi::CompileRequest requestFor(std::string Source, std::string Options = "");

/// Fail the test unless the outcome is the one that they name.
abi::BuildResult built(const abi::CompileRequest &Request);
abi::BuildResult built(std::string Source, std::string Options = "");
std::string logOfFailure(const abi::BuildResult &Result);
std::string logOfFailure(std::string Source, std::string Options = "");

/// The verified IR of a program's first kernel, as text.
std::string lowered(const abi::PortableModule &Program, const abi::VariantKey &Key = {},
                    abi::InstructionSet Instructions = abi::InstructionSet::Avx2);
std::string lowered(std::string Source, std::string Options = "");

} // namespace weft::test
