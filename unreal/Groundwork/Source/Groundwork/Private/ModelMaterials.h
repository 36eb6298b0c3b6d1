#pragma once

#include "CoreMinimal.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "UObject/WeakObjectPtr.h"
#include "groundwork.hpp"

class UGroundworkModelComponent;
class UMaterialInterface;

/** Makes a model's materials as they are needed. Only the components that use them keep them alive.
 */
class FModelMaterials {
public:
    FModelMaterials(const groundwork::Model &InModel, UGroundworkModelComponent &InOwner);

    /** Null, which the engine draws with its default, if the component has no material. */
    UMaterialInterface *For(const GwModelMesh &Mesh);

private:
    /** The user's own material for one of the model's, or null. */
    UMaterialInterface *Replacing(size_t Index) const;
    bool SetTexture(UMaterialInstanceDynamic &Surface, size_t Index) const;

    const groundwork::Model &Model;
    UGroundworkModelComponent &Owner;
    std::vector<GwModelMaterial> Sources;
    std::vector<GwMaterialSlot> Slots;
    /** Two for each source: without vertex colours, and with. */
    std::vector<TWeakObjectPtr<UMaterialInstanceDynamic>> Made;
};
