#include "ModelGroup.h"

#include "ComponentShapes.h"
#include "Components/ChildActorComponent.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/CollisionProfile.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/Actor.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "ProceduralMeshComponent.h"

void FModelGroup::Take(const GwStep &Step, UGroundworkModelComponent &Owner) {
    using namespace Groundwork;
    switch (Step.kind) {
    case GW_STEP_OPEN:
        Source.emplace(Step.model, Owner);
        break;
    case GW_STEP_MESH:
        Source->Meshes.emplace(Step.first, Logged(Source->Model.mesh_data(Step.first)));
        break;
    case GW_STEP_BATCH:
        AddBatch(Step, Owner);
        break;
    case GW_STEP_MARKER: {
        const GwMarker &Marker = Source->Markers[Step.first];
        Markers.FindOrAdd(FString(UTF8_TO_TCHAR(Marker.name)), ToUnreal(Marker));
        break;
    }
    case GW_STEP_SHOW:
    case GW_STEP_HIDE:
    case GW_STEP_GONE:
        Source.reset();
        SetDrawn(Step.kind == GW_STEP_SHOW);
        break;
    case GW_STEP_DESTROY_ONE:
        DestroyNewest();
        break;
    case GW_STEP_CLOSE:
        DestroyAll();
        break;
    default:
        break;
    }
}

void FModelGroup::DestroyAll() {
    while (Parts.Num() + Actors.Num() > 0) {
        DestroyNewest();
    }
}

void FModelGroup::DestroyNewest() {
    USceneComponent *Newest = nullptr;
    if (Actors.Num() > 0) {
        Newest = Actors.Pop().Get();
    } else if (Parts.Num() > 0) {
        Newest = Parts.Pop().Get();
    }
    if (Newest != nullptr) {
        Newest->DestroyComponent();
    }
}

void FModelGroup::SetDrawn(bool bDrawn) const {
    for (const TWeakObjectPtr<UMeshComponent> &Part : Parts) {
        if (Part.IsValid()) {
            Part->SetVisibility(bDrawn);
        }
    }
    for (const TWeakObjectPtr<UChildActorComponent> &Holder : Actors) {
        if (Holder.IsValid() && IsValid(Holder->GetChildActor())) {
            Holder->GetChildActor()->SetActorHiddenInGame(!bDrawn);
        }
    }
}

void FModelGroup::AddBatch(const GwStep &Step, UGroundworkModelComponent &Owner) {
    using namespace Groundwork;
    // A key that the kit lacks came from the recipe, and its box is drawn.
    const bool bIsInKit =
        Step.kit_use != GW_KIT_NONE && Step.kit_key < static_cast<uint32_t>(Owner.KitModels.Num());
    const FGroundworkKitEntry *Entry =
        bIsInKit ? &Owner.KitModels[static_cast<int32>(Step.kit_key)] : nullptr;
    if (bIsInKit && Step.kit_use == GW_KIT_WHOLE) {
        AddActor(Step, *Entry, Owner);
        return;
    }
    UMeshComponent *Part =
        bIsInKit ? MakeInstances(Step, Entry->Mesh, Owner) : MakeGenerated(Step, Owner);
    // BlockAll is WorldStatic, which makes a Movable component ground.
    Part->SetCollisionProfileName(Step.collider != GW_COLLIDER_NONE
                                      ? UCollisionProfile::BlockAll_ProfileName
                                      : UCollisionProfile::NoCollision_ProfileName);
    Part->MinDrawDistance = static_cast<float>(ToCentimetres(Step.visible_from));
    // To Unreal, 0 is no limit.
    Part->SetCullDistance(
        FMath::IsFinite(Step.visible_to) ? static_cast<float>(ToCentimetres(Step.visible_to)) : 0);
    Part->SetCastShadow(Step.casts_shadow != 0);
    Part->SetVisibility(false);
    Attach(*Part, Owner);
    Parts.Emplace(Part);
}

void FModelGroup::AddActor(const GwStep &Step, const FGroundworkKitEntry &Entry,
                           UGroundworkModelComponent &Owner) {
    auto *Holder = NewObject<UChildActorComponent>(&Owner, NAME_None, RF_Transient);
    Holder->SetRelativeTransform(Groundwork::ToUnreal(Source->Instances[Step.first]));
    Holder->SetChildActorClass(Entry.ActorClass);
    Actors.Emplace(Holder);
    // This spawns the actor, whose own code may clear the group.
    Attach(*Holder, Owner);
    if (IsValid(Holder->GetChildActor())) {
        Holder->GetChildActor()->SetActorHiddenInGame(true);
    }
}

void FModelGroup::Attach(USceneComponent &Part, UGroundworkModelComponent &Owner) {
    Part.SetMobility(EComponentMobility::Movable);
    Part.SetupAttachment(&Owner);
    Part.RegisterComponent();
}

UMeshComponent *FModelGroup::MakeInstances(const GwStep &Step, UStaticMesh *Mesh,
                                           UGroundworkModelComponent &Owner) const {
    TArray<FTransform> Transforms;
    for (size_t Index = Step.first; Index < Step.first + Step.count; Index++) {
        Transforms.Add(Groundwork::ToUnreal(Source->Instances[Index]));
    }
    auto *Many = NewObject<UInstancedStaticMeshComponent>(&Owner, NAME_None, RF_Transient);
    Many->SetStaticMesh(Mesh);
    Many->AddInstances(Transforms, false);
    return Many;
}

UMeshComponent *FModelGroup::MakeGenerated(const GwStep &Step, UGroundworkModelComponent &Owner) {
    using namespace Groundwork;
    const GwModelInstance &First = Source->Instances[Step.first];
    const FModelMesh &Mesh = Source->Meshes.at(First.mesh);
    UMaterialInterface *Surface = Source->Surfaces.For(Source->Listed[First.mesh]);

    UMeshComponent *Part = nullptr;
    UObject *NewTriangles = nullptr;
    if (Step.count > 1) {
        TWeakObjectPtr<UStaticMesh> &Shared = Source->StaticMeshes[{First.mesh, Step.collider}];
        if (!Shared.IsValid()) {
            Shared = Mesh.CreateStaticMesh(Owner, Surface, Step.collider);
            NewTriangles = Shared.Get();
        }
        Part = MakeInstances(Step, Shared.Get(), Owner);
    } else {
        auto *Lone = NewObject<UProceduralMeshComponent>(&Owner, NAME_None, RF_Transient);
        // A longer name would stop the engine.
        Lone->ComponentTags.Add(FName(*FString(UTF8_TO_TCHAR(First.name)).Left(NAME_SIZE - 1)));
        Lone->SetRelativeTransform(ToUnreal(First));
        Mesh.Fill(*Lone, Step.collider);
        NewTriangles = Part = Lone;
    }
    if (Step.collider == GW_COLLIDER_TRIANGLES && NewTriangles != nullptr) {
        FComponentShapes::NoteGenerated(*NewTriangles, Logged(Source->Model.geometry(First.mesh)));
    }
    Part->SetMaterial(0, Surface);
    return Part;
}
