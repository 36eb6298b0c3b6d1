#include "GroundworkModelComponent.h"

#include "Components/MeshComponent.h"
#include "GroundworkLog.h"
#include "GroundworkPaths.h"
#include "Materials/MaterialInterface.h"
#include "ModelGroup.h"
#include "UObject/ConstructorHelpers.h"

UGroundworkModelComponent::UGroundworkModelComponent() {
    // A reference from the class's defaults gets it cooked.
    static const ConstructorHelpers::FObjectFinder<UMaterialInterface> Plain(
        TEXT("/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"));
    Material = Plain.Object;
}

bool UGroundworkModelComponent::Show(const groundwork::Model &Model) {
    auto Arranged = Model.arrange(GW_ABILITY_INSTANCING);
    if (!Groundwork::Succeeded(Arranged.status)) {
        return false;
    }
    BeginShow(std::move(Arranged.value));
    return Step(INFINITY);
}

void UGroundworkModelComponent::BeginShow(groundwork::Model &&Model) {
    const groundwork::Model Taken = std::move(Model);
    const auto Arranged = Taken.arrange(GW_ABILITY_INSTANCING);
    if (Groundwork::Succeeded(Arranged.status)) {
        Groups().bIsAssembling = Groundwork::Succeeded(Groups().Schedule.show(Arranged.value));
    }
}

void UGroundworkModelComponent::CancelShow() {
    Groups().bIsAssembling = false;
    Groundwork::Succeeded(Groups().Schedule.show({}));
    while (TakeNext()) {
    }
}

void UGroundworkModelComponent::BeginClear() {
    Groups().bIsAssembling = false;
    Groups().Shown = 0;
    Groundwork::Succeeded(Groups().Schedule.clear());
}

bool UGroundworkModelComponent::IsAssembling() const { return Groups().bIsAssembling; }

bool UGroundworkModelComponent::Step(double Milliseconds) {
    Groundwork::Succeeded(Groups().Schedule.begin_frame(Milliseconds));
    const bool bHadWork = TakeNext();
    while (TakeNext()) {
    }
    return bHadWork;
}

FModelGroups &UGroundworkModelComponent::Groups() const {
    if (Made.Get() == nullptr) {
        Made = MakePimpl<FModelGroups>();
    }
    return *Made;
}

bool UGroundworkModelComponent::TakeNext() {
    const GwStep Next = Groundwork::Logged(Groups().Schedule.next());
    if (Next.kind != GW_STEP_NONE) {
        Take(Next);
    }
    return Next.kind != GW_STEP_NONE;
}

void UGroundworkModelComponent::Take(const GwStep &Next) {
    Groups().All[Next.group].Take(Next, *this);
    if (Next.kind == GW_STEP_SHOW) {
        Groups().Shown = Next.group;
        Groups().bIsAssembling = false;
    } else if (Next.kind == GW_STEP_CLOSE) {
        Groups().All.erase(Next.group);
    }
}

bool UGroundworkModelComponent::ShowFile(const FString &Path) {
    const auto Model = groundwork::Model::read(Groundwork::InContent(Path).c_str());
    return Groundwork::Succeeded(Model.status) && Show(Model.value);
}

void UGroundworkModelComponent::Clear() {
    for (auto &Group : Groups().All) {
        Group.second.DestroyAll();
    }
    Made = nullptr;
}

bool UGroundworkModelComponent::FindMarker(const FString &MarkerName, FTransform &Marker) const {
    const FTransform *Found = Groups().All[Groups().Shown].Markers.Find(MarkerName);
    Marker = Found != nullptr ? *Found * GetComponentTransform() : FTransform::Identity;
    return Found != nullptr;
}

TArray<UMeshComponent *> UGroundworkModelComponent::GetParts() const {
    TArray<UMeshComponent *> Alive;
    for (const TWeakObjectPtr<UMeshComponent> &Part : Groups().All[Groups().Shown].Parts) {
        if (Part.IsValid()) {
            Alive.Add(Part.Get());
        }
    }
    return Alive;
}

void UGroundworkModelComponent::OnComponentDestroyed(bool bDestroyingHierarchy) {
    // An actor that is going destroys all its components itself.
    if (!bDestroyingHierarchy) {
        Clear();
    }
    Super::OnComponentDestroyed(bDestroyingHierarchy);
}
