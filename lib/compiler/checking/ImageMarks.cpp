// The rules of read_image* and write_image*.
#include "Marks.h"

#include "Probes.h"
#include "weft/abi/Image.h"

#include <CL/cl.h>

using namespace llvm;
using weft::abi::Check;

namespace weft::compiler {
namespace {

/// OpenCL C's flags of a sampler.
constexpr uint64_t Normalized = 1, AddressMode = 0xe, Repeat = 6, Linear = 0x20;

/// A sampler makes any coordinate valid, unless its mode is CLK_ADDRESS_NONE. It always clamps an array's layer.
void markBounds(CallInst &Call, StringRef Parameters, bool IsWrite) {
  const bool IsSampled = Parameters.contains("ocl_sampler");
  const StringRef Shape = Parameters.split("ocl_image").second;
  SmallVector<uint64_t, 3> Extents = {offsetof(abi::ImageDescriptor, Width), offsetof(abi::ImageDescriptor, Height),
                                      offsetof(abi::ImageDescriptor, Depth)};
  Extents.truncate(Shape.starts_with("1") ? 1 : Shape.starts_with("2") ? 2 : 3);
  if (Shape.substr(2).starts_with("_array") && !IsSampled)
    Extents.push_back(offsetof(abi::ImageDescriptor, Layers));

  IRBuilder<> B(&Call);
  Value *Image = Call.getArgOperand(0), *Position = Call.getArgOperand(IsSampled ? 2 : 1);
  Value *Sampler = IsSampled ? B.CreatePtrToInt(Call.getArgOperand(1), B.getInt64Ty()) : B.getInt64(0);
  const auto Has = [&](uint64_t Bits) { return B.CreateIsNotNull(B.CreateAnd(Sampler, Bits)); };
  Value *Outside = B.getFalse();
  SmallVector<Value *, 3> Pixel(3, B.getInt32(0));
  for (const auto [Axis, Field] : enumerate(Extents)) {
    Value *Size = B.CreateLoad(B.getInt32Ty(), B.CreatePtrAdd(Image, B.getInt64(Field)));
    Value *Own = Position->getType()->isVectorTy() ? B.CreateExtractElement(Position, Axis) : Position;
    Value *IsOnFarEdge = B.getFalse();
    if (Own->getType()->isFloatingPointTy()) {
      Value *Limit = B.CreateSIToFP(Size, Own->getType());
      Own = B.CreateSelect(Has(Normalized), B.CreateFMul(Own, Limit), Own);
      IsOnFarEdge = B.CreateAnd(Has(Linear), B.CreateFCmpOEQ(Own, Limit));
      Own = B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fptosi_sat, B.CreateUnaryIntrinsic(Intrinsic::floor, Own));
    }
    Outside = B.CreateOr(B.CreateAnd(B.CreateICmpUGE(Own, Size), B.CreateNot(IsOnFarEdge)), Outside);
    Pixel[Axis] = Own;
  }
  callByName(B, ImageMark, B.getVoidTy(),
             {B.CreateAnd(Outside, B.CreateNot(Has(AddressMode))), B.getInt1(IsWrite), B.getInt32(Extents.size()),
              B.CreatePtrToInt(Image, B.getInt64Ty()), Pixel[0], Pixel[1], Pixel[2]});
}

/// Kind is the letters after `read_image` or `write_image`.
void markChannelType(CallInst &Call, StringRef Name, StringRef Kind) {
  constexpr uint64_t ChannelTypeBits = 0xffff;
  IRBuilder<> B(&Call);
  Value *Format = B.CreateLoad(
      B.getInt32Ty(), B.CreatePtrAdd(Call.getArgOperand(0), B.getInt64(offsetof(abi::ImageDescriptor, Format))));
  Value *Type = B.CreateAnd(Format, ChannelTypeBits);
  const auto IsWithin = [&](uint32_t First, uint32_t Last) {
    return B.CreateICmpULE(B.CreateSub(Type, B.getInt32(First)), B.getInt32(Last - First));
  };
  Value *IsSigned = IsWithin(CL_SIGNED_INT8, CL_SIGNED_INT32),
        *IsUnsigned = IsWithin(CL_UNSIGNED_INT8, CL_UNSIGNED_INT32);
  if (Kind == "i")
    markRule(B, B.CreateNot(IsSigned), Check::Images, Name + " on an image whose channels are not CL_SIGNED_INT*");
  else if (Kind == "ui")
    markRule(B, B.CreateNot(IsUnsigned), Check::Images, Name + " on an image whose channels are not CL_UNSIGNED_INT*");
  else
    markRule(B, B.CreateOr(IsSigned, IsUnsigned), Check::Images,
             Name + " on an image of integers that are not normalised");
}

void markSampler(CallInst &Call, StringRef Name, StringRef Kind) {
  IRBuilder<> B(&Call);
  Value *Sampler = B.CreatePtrToInt(Call.getArgOperand(1), B.getInt64Ty());
  const auto Has = [&](uint64_t Bits) { return B.CreateIsNotNull(B.CreateAnd(Sampler, Bits)); };
  Value *Repeats = B.CreateICmpUGE(B.CreateAnd(Sampler, AddressMode), B.getInt64(Repeat));
  if (Call.getArgOperand(2)->getType()->isIntOrIntVectorTy())
    return markRule(B, B.CreateOr(Has(Normalized | Linear), Repeats), Check::Images,
                    Name + " with integer coordinates, and a sampler that normalises, filters or repeats");
  markRule(B, B.CreateAnd(Repeats, B.CreateNot(Has(Normalized))), Check::Images,
           Name + " with a sampler that repeats coordinates which are not normalised");
  if (Kind.ends_with("i"))
    markRule(B, Has(Linear), Check::Images, Name + " with a sampler that has CLK_FILTER_LINEAR");
}

} // namespace

void markImageAccess(const BuiltinCall &Builtin, uint32_t Checks) {
  const auto &[Call, Name, Parameters] = Builtin;
  if (abi::includes(Checks, Check::Bounds))
    markBounds(Call, Parameters, Name.starts_with("write"));
  if (!abi::includes(Checks, Check::Images))
    return;
  const StringRef Kind = Name.split("_image").second;
  markChannelType(Call, Name, Kind);
  if (Parameters.contains("ocl_sampler"))
    markSampler(Call, Name, Kind);
}

} // namespace weft::compiler
