// Stand-ins for the shapes of Unreal's collision.
#pragma once

#include "Core.h"

enum ECollisionTraceFlag : uint8 { CTF_UseDefault, CTF_UseSimpleAsComplex, CTF_UseComplexAsSimple };

struct FKShapeElem {
    FTransform GetTransform() const { return Place; }
    FTransform Place;

protected:
    template <class T> static T Moved(T Part, const FVector &Scale) {
        Part.Place.Translation = Part.Place.Translation * Scale;
        return Part;
    }
};

struct FKBoxElem : FKShapeElem {
    FKBoxElem GetFinalScaled(const FVector &Scale, const FTransform &) const {
        return Moved(
            FKBoxElem{*this, X * std::abs(Scale.X), Y * std::abs(Scale.Y), Z * std::abs(Scale.Z)},
            Scale);
    }
    double X, Y, Z;
};

struct FKSphereElem : FKShapeElem {
    FKSphereElem GetFinalScaled(const FVector &Scale, const FTransform &) const {
        return Moved(FKSphereElem{*this, Radius * std::min({Scale.X, Scale.Y, Scale.Z})}, Scale);
    }
    double Radius;
};

// It lies along Z, and Length leaves out its round ends.
struct FKSphylElem : FKShapeElem {
    FKSphylElem GetFinalScaled(const FVector &Scale, const FTransform &) const {
        const double Scaled = Radius * std::max(Scale.X, Scale.Y);
        return Moved(FKSphylElem{*this, Scaled, (Length + 2 * Radius) * Scale.Z - 2 * Scaled},
                     Scale);
    }
    double Radius, Length;
};

struct FKConvexElem : FKShapeElem {
    void UpdateElemBox() {}
    TArray<FVector> VertexData;
};

struct FKAggregateGeom {
    int32 GetElementCount() const {
        return BoxElems.Num() + SphereElems.Num() + SphylElems.Num() + ConvexElems.Num() + Others;
    }
    TArray<FKBoxElem> BoxElems;
    TArray<FKSphereElem> SphereElems;
    TArray<FKSphylElem> SphylElems;
    TArray<FKConvexElem> ConvexElems;
    int32 Others = 0;
};

// Nothing collides until it is cooked, and it is cooked only once unless it is invalidated.
class UBodySetup : public UObject {
public:
    void InvalidatePhysicsData() {
        bIsCooked = false;
        BodySetupGuid.Value++;
    }
    void CreatePhysicsMeshes() {
        if (!std::exchange(bIsCooked, true)) {
            CookedHulls = AggGeom.ConvexElems.Num();
            bTrianglesCollide = CollisionTraceFlag == CTF_UseComplexAsSimple && bHasTriangles;
        }
    }
    ECollisionTraceFlag GetCollisionTraceFlag() const { return CollisionTraceFlag; }

    FKAggregateGeom AggGeom;
    FGuid BodySetupGuid;
    ECollisionTraceFlag CollisionTraceFlag = CTF_UseDefault;
    bool bDoubleSidedGeometry = false, bMeshCollideAll = false;
    bool bIsCooked = true;
    bool bHasTriangles = false;
    bool bTrianglesCollide = false;
    int32 CookedHulls = 0;
};

struct FBodyInstance {
    bool IsValidBodyInstance() const { return true; }
    FBox GetBodyBounds() const { return Bounds; }
    FBox Bounds{ForceInit};
};

struct FTriIndices {
    int32 v0, v1, v2;
};

struct FTriMeshCollisionData {
    TArray<FVector3f> Vertices;
    TArray<FTriIndices> Indices;
    bool bFlipNormals = false;
};

class IInterface_CollisionDataProvider {
public:
    virtual ~IInterface_CollisionDataProvider() = default;
    virtual bool GetPhysicsTriMeshData(FTriMeshCollisionData *Data, bool bUseAll) = 0;
};
