#include "Catalog.h"

namespace weft::bench {

const std::vector<Field> &allFields() {
  static const std::vector<Field> Fields = {simulationField(),   signalField(),   graphField(),
                                            cryptographyField(), learningField(), latencyField()};
  return Fields;
}

const Workload &findWorkload(std::string_view Name) {
  for (const Field &Group : allFields())
    for (const Workload &Candidate : Group.Workloads)
      if (Candidate.Name == Name)
        return Candidate;
  throw std::runtime_error("no workload is called " + std::string(Name));
}

} // namespace weft::bench
