#include "ModelMeshes.h"

#include "Engine/StaticMesh.h"
#include "GroundworkAxes.h"
#include "MeshDescription.h"
#include "PhysicsEngine/BodySetup.h"
#include "ProceduralMeshComponent.h"
#include "StaticMeshAttributes.h"

/** A box is given as its hull, which is the same solid and which both kinds of mesh take. */
static bool IsConvex(GwCollider Collider) {
    return Collider == GW_COLLIDER_BOX || Collider == GW_COLLIDER_HULL;
}

FModelMesh::FModelMesh(const groundwork::MeshData &Data) {
    using namespace Groundwork;
    const auto Read = [](const std::vector<float> &Values, size_t Vertex) {
        return GwVec3{Values[3 * Vertex], Values[3 * Vertex + 1], Values[3 * Vertex + 2]};
    };
    for (size_t Vertex = 0; Vertex < Data.positions.size() / 3; Vertex++) {
        Positions.Add(ToUnreal(Read(Data.positions, Vertex)));
        Normals.Add(DirectionToUnreal(Read(Data.normals, Vertex)));
        UVs.Add(Data.uvs.empty() ? FVector2D(0, 0)
                                 : FVector2D(Data.uvs[2 * Vertex], Data.uvs[2 * Vertex + 1]));
        Colours.Add(Data.colours.empty()
                        ? FLinearColor(1, 1, 1)
                        : FLinearColor(Data.colours[3 * Vertex], Data.colours[3 * Vertex + 1],
                                       Data.colours[3 * Vertex + 2]));
    }
    for (size_t First = 0; First < Data.blend.size(); First += 4) {
        GrassAndRock.Add(FVector2D(Data.blend[First], Data.blend[First + 1]));
        SandAndEarth.Add(FVector2D(Data.blend[First + 2], Data.blend[First + 3]));
    }
    // Exchanging two axes has already turned the triangles the way that Unreal wants them.
    for (const uint32_t Index : Data.indices) {
        Indices.Add(static_cast<int32>(Index));
    }
}

void FModelMesh::Fill(UProceduralMeshComponent &Component, GwCollider Collider) const {
    TArray<FProcMeshTangent> Tangents;
    for (const FVector &Normal : Normals) {
        Tangents.Emplace(TangentTo(Normal), false);
    }
    Component.bUseComplexAsSimpleCollision = !IsConvex(Collider);
    Component.CreateMeshSection_LinearColor(0, Positions, Indices, Normals, UVs, GrassAndRock,
                                            SandAndEarth, TArray<FVector2D>(), Colours, Tangents,
                                            Collider != GW_COLLIDER_NONE);
    if (IsConvex(Collider)) {
        Component.AddCollisionConvexMesh(Positions);
    }
}

UStaticMesh *FModelMesh::CreateStaticMesh(UObject &Outer, UMaterialInterface *Surface,
                                          GwCollider Collider) const {
    const bool bCollidesByTriangles = Collider == GW_COLLIDER_TRIANGLES;
    UStaticMesh *Mesh = NewObject<UStaticMesh>(&Outer, NAME_None, RF_Transient);
    Mesh->NeverStream = true; // it has no file to stream from
    Mesh->bAllowCPUAccess = bCollidesByTriangles;
    // AddMaterial would make no slot for a null material.
    const FName Slot(TEXT("Surface"));
    Mesh->GetStaticMaterials().Add(FStaticMaterial(Surface, Slot));
    const FMeshDescription Description = Describe(Slot);
    // The fast build does not measure UV density, which texture streaming insists on.
    Mesh->GetStaticMaterials()[0].UVChannelData.bInitialized = true;

    UStaticMesh::FBuildMeshDescriptionsParams Params;
    Params.bFastBuild = true; // the only kind that a packaged game has
    Params.bAllowCpuAccess = bCollidesByTriangles;
    Params.bBuildSimpleCollision = false;
    Params.bCommitMeshDescription = false;
    Params.bMarkPackageDirty = false;
    Mesh->BuildFromMeshDescriptions({&Description}, Params);

    Mesh->CreateBodySetup();
    UBodySetup &Body = *Mesh->GetBodySetup();
    Body.CollisionTraceFlag =
        bCollidesByTriangles ? CTF_UseComplexAsSimple : CTF_UseSimpleAsComplex;
    if (IsConvex(Collider)) {
        FKConvexElem Hull;
        Hull.VertexData = Positions;
        Hull.UpdateElemBox();
        Body.AggGeom.ConvexElems.Add(Hull);
    }
    Body.InvalidatePhysicsData();
    Body.CreatePhysicsMeshes();
    return Mesh;
}

FMeshDescription FModelMesh::Describe(const FName &Slot) const {
    FMeshDescription Description;
    FStaticMeshAttributes Attributes(Description);
    Attributes.Register();
    const FPolygonGroupID Group = Description.CreatePolygonGroup();
    Attributes.GetPolygonGroupMaterialSlotNames()[Group] = Slot;

    auto OutPositions = Attributes.GetVertexPositions();
    auto OutNormals = Attributes.GetVertexInstanceNormals();
    auto OutTangents = Attributes.GetVertexInstanceTangents();
    auto OutSigns = Attributes.GetVertexInstanceBinormalSigns();
    auto OutUVs = Attributes.GetVertexInstanceUVs();
    auto OutColours = Attributes.GetVertexInstanceColors();
    TArray<FVertexInstanceID> Corners;
    for (int32 Index = 0; Index < Positions.Num(); Index++) {
        const FVertexID Vertex = Description.CreateVertex();
        const FVertexInstanceID Corner = Description.CreateVertexInstance(Vertex);
        OutPositions[Vertex] = FVector3f(Positions[Index]);
        OutNormals[Corner] = FVector3f(Normals[Index]);
        OutTangents[Corner] = FVector3f(TangentTo(Normals[Index]));
        OutSigns[Corner] = 1;
        OutUVs[Corner] = FVector2f(UVs[Index]);
        OutColours[Corner] = FVector4f(Colours[Index]);
        Corners.Add(Corner);
    }
    for (int32 First = 0; First < Indices.Num(); First += 3) {
        const int32 A = Indices[First], B = Indices[First + 1], C = Indices[First + 2];
        // A description cannot hold an edge from a vertex to itself.
        if (A != B && B != C && C != A) {
            const FVertexInstanceID Triangle[] = {Corners[A], Corners[B], Corners[C]};
            Description.CreateTriangle(Group, MakeArrayView(Triangle, 3));
        }
    }
    return Description;
}

/** Models have no normal maps, so any direction along the surface will do. */
FVector FModelMesh::TangentTo(const FVector &Normal) {
    FVector Tangent(0, 0, 0);
    FVector Bitangent(0, 0, 0);
    Normal.FindBestAxisVectors(Tangent, Bitangent);
    return Tangent;
}
