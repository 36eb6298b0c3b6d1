#include "ModelMaterials.h"

#include "Engine/Texture2D.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "ModelTextures.h"

FModelMaterials::FModelMaterials(const groundwork::Model &InModel,
                                 UGroundworkModelComponent &InOwner)
    : Model(InModel), Owner(InOwner), Sources(Groundwork::Logged(InModel.materials())),
      Slots(Groundwork::Logged(InModel.material_slots())), Made(2 * Sources.size()) {}

UMaterialInterface *FModelMaterials::For(const GwModelMesh &Mesh) {
    if (UMaterialInterface *Own = Replacing(Mesh.material)) {
        return Own;
    }
    const bool bHasColours = Mesh.has_colours != 0;
    const bool bReadsColours = bHasColours && Owner.VertexColourMaterial != nullptr;
    UMaterialInterface *Parent = bReadsColours ? Owner.VertexColourMaterial : Owner.Material;
    const size_t Slot = 2 * Mesh.material + Mesh.has_colours;
    UMaterialInstanceDynamic *Surface = Made[Slot].Get();
    if (Surface == nullptr && Parent != nullptr) {
        const GwModelMaterial &Source = Sources[Mesh.material];
        const GwColour Colour = bHasColours && !bReadsColours ? Source.flat_colour : Source.colour;
        Surface = UMaterialInstanceDynamic::Create(Parent, &Owner);
        Made[Slot] = Surface;
        GwColour Tint{1, 1, 1};
        if (Source.texture != GW_TEXTURE_NONE && !SetTexture(*Surface, Mesh.material)) {
            Tint = Groundwork::Logged(Model.texture_mean(Mesh.material));
        }
        Surface->SetVectorParameterValue(
            TEXT("Color"), FLinearColor(Colour.r * Tint.r, Colour.g * Tint.g, Colour.b * Tint.b));
    }
    return Surface;
}

UMaterialInterface *FModelMaterials::Replacing(size_t Index) const {
    const FString Name(UTF8_TO_TCHAR(Sources[Index].name));
    if (UMaterialInterface *Named = Owner.NamedMaterials.FindRef(Name)) {
        return Named;
    }
    switch (Slots[Index]) {
    case GW_SLOT_TERRAIN:
        return Owner.TerrainMaterial;
    case GW_SLOT_ROAD:
        return Owner.RoadMaterial;
    case GW_SLOT_PAVEMENT:
        return Owner.PavementMaterial;
    default:
        return nullptr;
    }
}

bool FModelMaterials::SetTexture(UMaterialInstanceDynamic &Surface, size_t Index) const {
    const FName Parameter(TEXT("Texture"));
    UTexture *Default = nullptr;
    // The default material has none, so this is no cause for a warning.
    if (!Surface.GetTextureParameterValue(FHashedMaterialParameterInfo(Parameter), Default)) {
        return false;
    }
    UTexture2D *Texture = Groundwork::CreateTexture(Model, Index);
    if (Texture == nullptr) {
        return false;
    }
    Surface.SetTextureParameterValue(Parameter, Texture);
    return true;
}
