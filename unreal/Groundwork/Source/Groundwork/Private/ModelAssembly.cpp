#include "ModelAssembly.h"

#include "ComponentShapes.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/CollisionProfile.h"
#include "Engine/StaticMesh.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "ModelMeshes.h"
#include "ProceduralMeshComponent.h"

FModelAssembly::FModelAssembly(const groundwork::Model &InModel, UGroundworkModelComponent &InOwner)
    : Model(InModel), Owner(InOwner) {}

FModelAssembly::FModelAssembly(groundwork::Model &&InModel, UGroundworkModelComponent &InOwner)
    : Kept(std::move(InModel)), Model(Kept), Owner(InOwner) {}

/** An instanced mesh has one collision setting, and draws a mirrored instance inside out. */
std::vector<FModelAssembly::FBatch> FModelAssembly::BatchesOf(const groundwork::Model &Source) {
    std::vector<FBatch> Found(2 * Source.meshes().value.size());
    for (const GwModelInstance &Instance : Groundwork::Logged(Source.instances())) {
        if (Instance.scale.x * Instance.scale.y * Instance.scale.z < 0) {
            Found.push_back({Instance});
        } else {
            Found[2 * Instance.mesh + (Instance.solid != 0 ? 0 : 1)].push_back(Instance);
        }
    }
    return Found;
}

UMeshComponent *FModelAssembly::MakeNext() {
    using namespace Groundwork;
    while (Next < Batches.size() && Batches[Next].empty()) {
        Next++;
    }
    if (Next == Batches.size()) {
        return nullptr;
    }
    const FBatch &Batch = Batches[Next++];
    const GwModelInstance &First = Batch[0];
    const bool bSolid = First.solid != 0;
    const FModelMesh Mesh(Logged(Model.mesh_data(First.mesh)), Meshes[First.mesh].convex != 0);
    UMaterialInterface *Surface = Surfaces.For(Meshes[First.mesh]);

    UMeshComponent *Part = nullptr;
    UObject *HoldsTriangles = nullptr;
    if (Batch.size() > 1) {
        TArray<FTransform> Transforms;
        for (const GwModelInstance &Instance : Batch) {
            Transforms.Add(ToUnreal(Instance));
        }
        auto *Many = NewObject<UInstancedStaticMeshComponent>(&Owner, NAME_None, RF_Transient);
        UStaticMesh *Shared = Mesh.CreateStaticMesh(*Many, Surface, bSolid);
        HoldsTriangles = Shared;
        Many->SetStaticMesh(Shared);
        Many->AddInstances(Transforms, false);
        Part = Many;
    } else {
        auto *Lone = NewObject<UProceduralMeshComponent>(&Owner, NAME_None, RF_Transient);
        // A longer name would stop the engine.
        Lone->ComponentTags.Add(FName(*FString(UTF8_TO_TCHAR(First.name)).Left(NAME_SIZE - 1)));
        Lone->SetRelativeTransform(ToUnreal(First));
        Mesh.Fill(*Lone, bSolid);
        HoldsTriangles = Part = Lone;
    }
    if (bSolid && Meshes[First.mesh].convex == 0) {
        FComponentShapes::NoteGenerated(*HoldsTriangles, Logged(Model.geometry(First.mesh)));
    }
    Part->SetMaterial(0, Surface);
    // BlockAll is WorldStatic, which makes a Movable component ground.
    Part->SetCollisionProfileName(bSolid ? UCollisionProfile::BlockAll_ProfileName
                                         : UCollisionProfile::NoCollision_ProfileName);
    Part->SetMobility(EComponentMobility::Movable);
    Part->SetupAttachment(&Owner);
    Part->RegisterComponent();
    return Part;
}

TMap<FString, FTransform> FModelAssembly::Markers() const {
    TMap<FString, FTransform> Found;
    for (const GwMarker &Marker : Groundwork::Logged(Model.markers())) {
        Found.FindOrAdd(FString(UTF8_TO_TCHAR(Marker.name)), Groundwork::ToUnreal(Marker));
    }
    return Found;
}
