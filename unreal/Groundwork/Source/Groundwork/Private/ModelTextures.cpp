#include "ModelTextures.h"

#include "Engine/Texture2D.h"
#include "GroundworkLog.h"
#include "TextureResource.h"

namespace {

/** Returns where the next mipmap's pixels start. */
const uint8_t *FillMip(FTexture2DMipMap &Mip, int32 Width, int32 Height, const uint8_t *Rgba) {
    const int64 Count = 4LL * Width * Height;
    Mip.SizeX = Width;
    Mip.SizeY = Height;
    Mip.SizeZ = 1;
    Mip.BulkData.Lock(LOCK_READ_WRITE);
    auto *Bgra = static_cast<uint8 *>(Mip.BulkData.Realloc(Count));
    for (int64 At = 0; At < Count; At += 4) {
        Bgra[At] = Rgba[At + 2];
        Bgra[At + 1] = Rgba[At + 1];
        Bgra[At + 2] = Rgba[At];
        Bgra[At + 3] = Rgba[At + 3];
    }
    Mip.BulkData.Unlock();
    return Rgba + Count;
}

} // namespace

// The engine's own importer makes no mipmaps at run time, without which a road shimmers.
UTexture2D *Groundwork::CreateTexture(const groundwork::Model &Model, size_t Material) {
    const std::vector<uint8_t> Pixels = Logged(Model.texture_pixels(Material));
    const GwTextureSize Size = Model.texture_size(Material).value;
    auto Width = static_cast<int32>(Size.width);
    auto Height = static_cast<int32>(Size.height);
    UTexture2D *Texture =
        Pixels.empty() ? nullptr : UTexture2D::CreateTransient(Width, Height, PF_B8G8R8A8);
    if (Texture == nullptr) {
        return nullptr;
    }
    FTexturePlatformData &Data = *Texture->GetPlatformData();
    const uint8_t *Next = FillMip(Data.Mips[0], Width, Height, Pixels.data());
    while (Width > 1 || Height > 1) {
        Width = FMath::Max(Width / 2, 1);
        Height = FMath::Max(Height / 2, 1);
        auto *Mip = new FTexture2DMipMap();
        Data.Mips.Add(Mip); // which then owns it
        Next = FillMip(*Mip, Width, Height, Next);
    }
    Texture->SRGB = true;
    Texture->NeverStream = true; // it has no file to stream from
    Texture->UpdateResource();
    return Texture;
}
