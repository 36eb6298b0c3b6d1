#include "RecipeArt.h"

#include "Engine/StaticMesh.h"
#include "GroundworkAxes.h"
#include "GroundworkModelComponent.h"

FRecipeArt::FRecipeArt(const UGroundworkKit *Kit, const UGroundworkModelComponent &Look,
                       TArray<FGroundworkKitEntry> &Models) {
    Models.Reset();
    const auto AddAll = [&](GwKitList List, const TArray<FGroundworkKitEntry> &Listed) {
        for (const FGroundworkKitEntry &Entry : Listed) {
            Add(List, Entry);
        }
        Models.Append(Listed);
    };
    if (Kit != nullptr) {
        AddAll(GW_KIT_LIST_BUILDINGS, Kit->Buildings);
        AddAll(GW_KIT_LIST_FURNITURE, Kit->Furniture);
        AddAll(GW_KIT_LIST_PLANTS, Kit->Plants);
    }
    TArray<FString> Named;
    Look.NamedMaterials.GenerateKeyArray(Named);
    for (const FString &Name : Named) {
        if (Look.NamedMaterials.FindRef(Name) != nullptr) {
            Materials.emplace_back(TCHAR_TO_UTF8(*Name));
        }
    }
}

/** One with no mesh is empty, which the core refuses by name. */
void FRecipeArt::Add(GwKitList List, const FGroundworkKitEntry &Entry) {
    using namespace Groundwork;
    const bool bHasMesh = Entry.Mesh != nullptr;
    const FBox Box = bHasMesh ? Entry.Mesh->GetBoundingBox() : FBox(ForceInit);
    GwKitEntry Added{};
    Added.min = ToCore(Box.Min);
    Added.max = ToCore(Box.Max);
    Added.scale = Entry.Scale;
    Added.weight = Entry.Weight;
    // The core's +Z is Unreal's +Y.
    Added.yaw = YawToCore(Entry.Yaw + 90);
    Added.key = static_cast<uint32_t>(Entries.size());
    Added.list = List;
    for (const EGroundworkZone Zone : Entry.Zones) {
        Added.zones |= 1U << static_cast<uint32_t>(Zone);
    }
    Added.kit_use = Entry.ActorClass.Get() != nullptr ? GW_KIT_WHOLE : GW_KIT_MESHES;
    Entries.push_back(Added);
    const FString Name = bHasMesh ? Entry.Mesh->GetName() : FString(TEXT("no mesh"));
    Names.emplace_back(TCHAR_TO_UTF8(*Name));
}

groundwork::Result<std::string> FRecipeArt::AddTo(const char *Generator,
                                                  const std::string &Recipe) const {
    if (Entries.empty() && Materials.empty()) {
        return {GW_OK, Recipe};
    }
    std::vector<GwKitEntry> Named = Entries;
    for (size_t Index = 0; Index < Named.size(); Index++) {
        Named[Index].name = Names[Index].c_str();
    }
    std::vector<const char *> Replaced;
    Replaced.reserve(Materials.size());
    for (const std::string &Material : Materials) {
        Replaced.push_back(Material.c_str());
    }
    return groundwork::recipe_add_art(Generator, Recipe, Named, Replaced);
}
