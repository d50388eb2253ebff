// Makes the shared records encodable. Program binaries store those of Program.h and CompileRequest, so these only ever
// grow at the end.
#pragma once

#include "weft/abi/Encoding.h"
#include "weft/abi/Requests.h"

namespace weft::abi {

WEFT_FIELDS(ArgumentDescription, Kind, Offset, Size, IsInteger, Name, TypeName, AccessQualifier, TypeQualifiers,
            ImageType)
WEFT_FIELDS(KernelDescription, Name, Attributes, Arguments, ArgumentBytes, RequiredLocalSize, RequiredSubGroupSize,
            LocalBytes, PrivateBytes, RequiresUniformGroups, UsesPrintf, EnqueuesKernels)
WEFT_FIELDS(HostVariable, Name, Offset, Size)
WEFT_FIELDS(KernelDigest, Name, Value)
WEFT_FIELDS(ProgramDescription, Kernels, VariableBytes, HasInitializer, HasArgumentInfo, HostVariables, Blocks,
            HasConstructors, HasDestructors, HasDebugInfo, Digests)
WEFT_FIELDS(PortableModule, Kind, Bitcode, Description, Recipes, LinkOptions)

WEFT_FIELDS(Schedule, Width, Dimension, OwnVectors, TileRows, Turns, SplitSums, Streams, Inlining, Loops, FixesContents,
            PrivateSums, UnrollsLevels, SplitsIds, Partitions, RegisterRows, Packs, Refill, WalkRounds, NarrowsLanes,
            Repeats, Bundles, Rank, Seed)
WEFT_FIELDS(CodeOptions, Instructions, Tuning, Forced, DisabledRules, VerifyPasses)
WEFT_FIELDS(FixedArgument, Index, Value)
WEFT_FIELDS(FixedWord, Index, Offset, Value)
WEFT_FIELDS(AtomicSum, Index, Operation, Bytes)
WEFT_FIELDS(Semantics, Reference, Contract, Flush, Round, Math, Divide, Native, Only, Filter, Sum, Order, SubGroupSize,
            FreshByte, RunsInWarps)
WEFT_FIELDS(LaunchFacts, LocalSize, ShortExtent, ZeroOffset, DisjointBuffers, ExceedsCache, SmallSums)
WEFT_FIELDS(VariantKey, LargeIds, RaggedRows, FixedArguments, Contents, Effort, Facts, Wanted, Checks, Meaning)
WEFT_FIELDS(VariantDescription, Width, Dimension, Flattened, NeedsWholeRows, Dissolved, Tile, FixedScratchBytes,
            ScratchBytesPerVector, StackBytes, FlushesDenormals, MayWait, WaitRecordOffset, GroupOrder, IsFinal,
            FillsLocalMemory, FreshByte, LocalVariableBytes, SteeringBuffers, Sums, Chosen, Rivals)

WEFT_FIELDS(NamedSource, Name, Text)
WEFT_FIELDS(SpecializationConstant, Id, Bytes)
WEFT_FIELDS(Macro, Name, Value)
WEFT_FIELDS(Dialect, DefaultVersion, Macros, IgnoredOptions, RefusedOptions, BadOptionsFailBuild, TableBytes)
WEFT_FIELDS(CompileRequest, Input, Source, Headers, Constants, Options, WorkingDirectory, Features, Link, Habits)
WEFT_FIELDS(LinkRequest, Inputs, Options)
WEFT_FIELDS(FileDependency, Path, Exists, Contents)
WEFT_FIELDS(BuildResult, Status, Log, Module, Dependencies, Cacheable)
WEFT_FIELDS(GenerateRequest, Bitcode, Kernel, Key, Options, Explain, Show, ShowSchedules, TimePasses, DumpAfter)
WEFT_FIELDS(GenerateResult, Succeeded, Log, SharedObject, Description)

} // namespace weft::abi
