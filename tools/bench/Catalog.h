#pragma once

#include "Workload.h"

namespace weft::bench {

const std::vector<Field> &allFields();
const Workload &findWorkload(std::string_view Name);

} // namespace weft::bench
