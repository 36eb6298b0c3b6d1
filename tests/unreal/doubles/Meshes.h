// Stand-ins for Unreal's meshes, materials and textures. They keep what they are given.
#pragma once

#include "Engine.h"

class UTexture : public UObject {};

enum EPixelFormat : uint8 { PF_B8G8R8A8 };
enum EBulkDataLockFlags : uint8 { LOCK_READ_WRITE };

// It can be resized only while it is locked.
struct FByteBulkData {
    void Lock(EBulkDataLockFlags) { bLocked = true; }
    void Unlock() { bLocked = false; }
    void *Realloc(int64 Count) {
        Bytes.resize(bLocked ? static_cast<size_t>(Count) : 0);
        return Bytes.data();
    }

    std::vector<uint8> Bytes;
    bool bLocked = false;
};

struct FTexture2DMipMap {
    int32 SizeX = 0, SizeY = 0, SizeZ = 0;
    FByteBulkData BulkData;
};

template <class T> struct TIndirectArray {
    void Add(T *Item) { Items.emplace_back(Item); }
    T &operator[](int32 Index) { return *Items.at(Index); }

    std::vector<std::unique_ptr<T>> Items;
};

struct FTexturePlatformData {
    TIndirectArray<FTexture2DMipMap> Mips;
};

// It starts with one mipmap, and the renderer sees only those that it had when it was updated.
class UTexture2D : public UTexture {
public:
    static UTexture2D *CreateTransient(int32, int32, EPixelFormat) {
        auto *Texture = NewObject<UTexture2D>();
        Texture->Data.Mips.Add(new FTexture2DMipMap());
        return Texture;
    }
    FTexturePlatformData *GetPlatformData() { return &Data; }
    void UpdateResource() {
        for (const auto &Mip : Data.Mips.Items) {
            Uploaded.push_back(*Mip);
        }
    }

    bool SRGB = false, NeverStream = false;
    FTexturePlatformData Data;
    std::vector<FTexture2DMipMap> Uploaded;
};

struct FHashedMaterialParameterInfo {
    explicit FHashedMaterialParameterInfo(const FName &) {}
};

class UMaterialInstanceDynamic : public UMaterialInterface {
public:
    static UMaterialInstanceDynamic *Create(UMaterialInterface *From, UObject *InOuter) {
        auto *Made = NewObject<UMaterialInstanceDynamic>(InOuter, NAME_None, RF_Transient);
        Made->Parent = From;
        return Made;
    }
    bool GetTextureParameterValue(const FHashedMaterialParameterInfo &, UTexture *&) const {
        return Parent->bHasTextureParameter;
    }
    void SetVectorParameterValue(const FName &Key, FLinearColor Value) {
        Vectors.insert_or_assign(*Key.Text, Value);
    }
    void SetTextureParameterValue(const FName &Key, UTexture *Value) {
        Textures[*Key.Text] = Value;
    }

    UMaterialInterface *Parent = nullptr;
    std::map<std::string, FLinearColor> Vectors;
    std::map<std::string, UTexture *> Textures;
};

struct ConstructorHelpers {
    template <class T> struct FObjectFinder {
        explicit FObjectFinder(const char *Path) { Asset.Name = Path; }
        T Asset;
        T *Object = &Asset;
    };
};

// What the tests see of either kind of mesh.
struct FGeometry {
    TArray<FVector> Positions, Normals;
    TArray<FVector2D> UVs;
    TArray<FLinearColor> Colours;
    TArray<int32> Indices;
};

struct FProcMeshTangent {
    FVector TangentX;
    bool bFlipTangentY;
};

class UProceduralMeshComponent : public UMeshComponent {
public:
    UProceduralMeshComponent() { Materials.resize(1); }
    void CreateMeshSection_LinearColor(int32, const TArray<FVector> &Vertices,
                                       const TArray<int32> &Triangles,
                                       const TArray<FVector> &Normals, const TArray<FVector2D> &UV0,
                                       const TArray<FVector2D> &InUV1,
                                       const TArray<FVector2D> &InUV2, const TArray<FVector2D> &,
                                       const TArray<FLinearColor> &VertexColors,
                                       const TArray<FProcMeshTangent> &, bool bCreateCollision) {
        Geometry = {Vertices, Normals, UV0, VertexColors, Triangles};
        UV1 = InUV1;
        UV2 = InUV2;
        bTrianglesCollide = bCreateCollision;
    }
    void AddCollisionConvexMesh(const TArray<FVector> &Vertices) { Hull = Vertices; }

    bool bUseComplexAsSimpleCollision = true;
    FGeometry Geometry;
    bool bTrianglesCollide = false;
    TArray<FVector2D> UV1, UV2;
    TArray<FVector> Hull;
};

enum class FVertexID : int32 {};
enum class FVertexInstanceID : int32 {};
enum class FPolygonGroupID : int32 {};

// Reading an element that was never written throws.
template <class Id, class T> struct TAttribute {
    struct FElement {
        void operator=(const T &Value) const { Values.insert_or_assign(Key, Value); }
        std::map<Id, T> &Values;
        Id Key;
    };
    FElement operator[](Id Key) const { return {*Values, Key}; }
    const T &Get(Id Key) const { return Values->at(Key); }
    std::shared_ptr<std::map<Id, T>> Values = std::make_shared<std::map<Id, T>>();
};

struct FMeshDescription {
    FPolygonGroupID CreatePolygonGroup() { return {}; }
    FVertexID CreateVertex() { return FVertexID{Vertices++}; }
    FVertexInstanceID CreateVertexInstance(FVertexID Vertex) {
        Corners.Add(Vertex);
        return FVertexInstanceID{Corners.Num() - 1};
    }
    void CreateTriangle(FPolygonGroupID, const TArray<FVertexInstanceID> &Triangle) {
        for (const FVertexInstanceID Corner : Triangle) {
            Indices.Add(static_cast<int32>(Corner));
        }
    }

    int32 Vertices = 0;
    TArray<FVertexID> Corners;
    TArray<int32> Indices;
    TAttribute<FPolygonGroupID, FName> Slots;
    TAttribute<FVertexID, FVector3f> Positions;
    TAttribute<FVertexInstanceID, FVector3f> Normals, Tangents;
    TAttribute<FVertexInstanceID, float> Signs;
    TAttribute<FVertexInstanceID, FVector2f> UVs;
    TAttribute<FVertexInstanceID, FVector4f> Colours;
};

struct FStaticMeshAttributes {
    explicit FStaticMeshAttributes(FMeshDescription &InMesh) : Mesh(InMesh) {}
    void Register() {}
    auto GetPolygonGroupMaterialSlotNames() const { return Mesh.Slots; }
    auto GetVertexPositions() const { return Mesh.Positions; }
    auto GetVertexInstanceNormals() const { return Mesh.Normals; }
    auto GetVertexInstanceTangents() const { return Mesh.Tangents; }
    auto GetVertexInstanceBinormalSigns() const { return Mesh.Signs; }
    auto GetVertexInstanceUVs() const { return Mesh.UVs; }
    auto GetVertexInstanceColors() const { return Mesh.Colours; }
    FMeshDescription &Mesh;
};

struct FStaticMaterial {
    FStaticMaterial(UMaterialInterface *, const FName &) {}
    struct {
        bool bInitialized = false;
    } UVChannelData;
};

class UStaticMesh : public UObject {
public:
    struct FBuildMeshDescriptionsParams {
        bool bMarkPackageDirty = true;
        bool bBuildSimpleCollision = false;
        bool bCommitMeshDescription = true;
        bool bFastBuild = false;
        bool bAllowCpuAccess = false;
    };

    TArray<FStaticMaterial> &GetStaticMaterials() { return Slots; }
    FBox GetBoundingBox() const { return Box; }
    void CreateBodySetup() {}
    UBodySetup *GetBodySetup() { return &Body; }

    // As in a packaged game, only the fast build works.
    bool BuildFromMeshDescriptions(const TArray<const FMeshDescription *> &Levels,
                                   const FBuildMeshDescriptionsParams &Params) {
        const FMeshDescription &Mesh = *Levels[0];
        for (int32 Index = 0; Params.bFastBuild && Index < Mesh.Corners.Num(); Index++) {
            const FVertexInstanceID Corner{Index};
            Geometry.Positions.Add(Mesh.Positions.Get(Mesh.Corners[Index]).Wide);
            Geometry.Normals.Add(Mesh.Normals.Get(Corner).Wide);
            Geometry.UVs.Add(Mesh.UVs.Get(Corner).Wide);
            Geometry.Colours.Add(Mesh.Colours.Get(Corner).Wide);
        }
        Geometry.Indices = Mesh.Indices;
        Body.bHasTriangles = bAllowCPUAccess && Params.bAllowCpuAccess;
        return Params.bFastBuild;
    }

    bool bAllowCPUAccess = false;
    bool NeverStream = false;
    TArray<FStaticMaterial> Slots;
    FBox Box{ForceInit};
    UBodySetup Body;
    FGeometry Geometry;
};

class UInstancedStaticMeshComponent : public UMeshComponent {
public:
    void SetStaticMesh(UStaticMesh *Given) {
        Mesh = Given;
        Materials.resize(Given->Slots.Num());
    }
    void AddInstances(const TArray<FTransform> &Transforms, bool) { Instances = Transforms; }

    bool GetInstanceTransform(int32 Index, FTransform &Found, bool) const {
        Found = Index >= 0 ? Instances[Index] : Found;
        return Index >= 0;
    }
    int32 CountItems() const override { return Instances.Num(); }

    UStaticMesh *Mesh = nullptr;
    TArray<FTransform> Instances;
};

class ULandscapeHeightfieldCollisionComponent : public UPrimitiveComponent {
public:
    bool FillHeightTile(TArrayView<float> To, int32, int32) const { return Fill(Heights, To); }
    bool FillMaterialIndexTile(TArrayView<uint8> To, int32, int32) const {
        return Fill(Materials, To);
    }

    int32 CollisionSizeQuads = 0, SimpleCollisionSizeQuads = 0;
    float CollisionScale = 1;
    // One for each sample, row by row. The heights are the world's.
    std::vector<float> Heights;
    std::vector<uint8> Materials;

private:
    template <class T> static bool Fill(const std::vector<T> &From, TArrayView<T> To) {
        return From.size() == static_cast<size_t>(To.Count) &&
               std::copy(From.begin(), From.end(), To.First);
    }
};
