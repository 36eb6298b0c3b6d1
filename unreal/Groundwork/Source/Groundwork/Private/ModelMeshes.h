#pragma once

#include "CoreMinimal.h"
#include "groundwork.hpp"

class UMaterialInterface;
class UProceduralMeshComponent;
class UStaticMesh;
struct FMeshDescription;

/** One of a model's meshes in Unreal's axes, and the two forms that the engine takes it in. */
class FModelMesh {
public:
    explicit FModelMesh(const groundwork::MeshData &Data);

    void Fill(UProceduralMeshComponent &Component, GwCollider Collider) const;

    /** Collision is cooked at run time only under an Outer that is in a game world. */
    UStaticMesh *CreateStaticMesh(UObject &Outer, UMaterialInterface *Surface,
                                  GwCollider Collider) const;

private:
    FMeshDescription Describe(const FName &Slot) const;
    static FVector TangentTo(const FVector &Normal);

    TArray<FVector> Positions;
    TArray<FVector> Normals;
    TArray<FVector2D> UVs;
    /** Only a terrain has these, and it is never instanced. */
    TArray<FVector2D> GrassAndRock;
    TArray<FVector2D> SandAndEarth;
    TArray<FLinearColor> Colours;
    TArray<int32> Indices;
};
