#include "ComponentShapes.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "GroundworkAxes.h"
#include "Interfaces/Interface_CollisionDataProvider.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "PhysicsEngine/BodyInstance.h"
#include "PhysicsEngine/BodySetup.h"

#include <cstring>

namespace Groundwork {

/** The material of a landscape's cell that is a hole, or whose material is not known. */
constexpr uint8 NoLandscapeMaterial = 255;

/** The shape's own space is swapped as the world's is, so its y is the engine's local Z. */
static GwShape PlacedShape(GwShapeKind Kind, const FTransform &Own, const FTransform &ToWorld) {
    const auto Axis = [&](const FVector &Unit) {
        return DirectionToCore(ToWorld.TransformVector(Own.TransformVector(Unit)));
    };
    GwShape Shape =
        groundwork::shape_at(Kind, ToCore(ToWorld.TransformPosition(Own.GetLocation())), 0);
    Shape.axis_x = Axis(FVector(1, 0, 0));
    Shape.axis_y = Axis(FVector(0, 0, 1));
    Shape.axis_z = Axis(FVector(0, 1, 0));
    return Shape;
}

static GwShape UnreadableShape(const FBox &Bounds) {
    GwShape Shape = groundwork::shape_at(GW_SHAPE_UNREADABLE, ToCore(Bounds.GetCenter()), 0);
    Shape.half_size = ToCore(Bounds.GetExtent());
    return Shape;
}

template <class Vector> static std::vector<float> PositionsToCore(const TArray<Vector> &Points) {
    std::vector<float> Positions;
    Positions.reserve(3 * static_cast<size_t>(Points.Num()));
    for (const Vector &Point : Points) {
        const GwVec3 At = ToCore(FVector(Point));
        Positions.insert(Positions.end(), {static_cast<float>(At.x), static_cast<float>(At.y),
                                           static_cast<float>(At.z)});
    }
    return Positions;
}

static FTransform TransformOf(UPrimitiveComponent &Component, int32 Item) {
    FTransform ToWorld = Component.GetComponentTransform();
    if (const auto *Many = Cast<UInstancedStaticMeshComponent>(&Component)) {
        Many->GetInstanceTransform(Item, ToWorld, true);
    }
    return ToWorld;
}

/** The collision's own bounds, which may be larger than those of what is drawn. */
static FBox CollisionBoundsOf(const UPrimitiveComponent &Component, int32 Item) {
    const FBodyInstance *Body = Component.GetBodyInstance(NAME_None, true, Item);
    const bool bIsWhole = Cast<USkeletalMeshComponent>(&Component) == nullptr;
    return bIsWhole && Body != nullptr && Body->IsValidBodyInstance() ? Body->GetBodyBounds()
                                                                      : Component.Bounds.GetBox();
}

/** Removes the entries whose objects have gone, each time that a map has doubled. */
template <class Map> static void PruneWhenDoubled(Map &Entries, int32 &PruneAt) {
    if (Entries.Num() >= PruneAt) {
        for (auto Entry = Entries.CreateIterator(); Entry; ++Entry) {
            if (!Entry.Key().IsValid()) {
                Entry.RemoveCurrent();
            }
        }
        PruneAt = 2 * Entries.Num() + 64;
    }
}

} // namespace Groundwork

TMap<TWeakObjectPtr<UObject>, FComponentShapes::FGeometry> &FComponentShapes::Generated() {
    static TMap<TWeakObjectPtr<UObject>, FGeometry> ByObject;
    return ByObject;
}

void FComponentShapes::NoteGenerated(UObject &Made, groundwork::Geometry &&Triangles) {
    static int32 GeneratedPruneAt = 0;
    Groundwork::PruneWhenDoubled(Generated(), GeneratedPruneAt);
    Generated().Add(TWeakObjectPtr<UObject>(&Made),
                    std::make_shared<groundwork::Geometry>(std::move(Triangles)));
}

GwBody FComponentShapes::Describe(UPrimitiveComponent &Component, int32 Item, uint64 Id) {
    using namespace Groundwork;
    const FBox Bounds = CollisionBoundsOf(Component, Item);
    const GwShape Place =
        PlacedShape(GW_SHAPE_BOX, FTransform::Identity, TransformOf(Component, Item));
    const UBodySetup *Setup = Component.GetBodySetup();
    GwBody Body{Id, Setup != nullptr ? GetTypeHash(Setup->BodySetupGuid) : 0, ToCore(Bounds.Min),
                ToCore(Bounds.Max), 1};
    for (const GwVec3 &Vector :
         {Body.min, Body.max, Place.origin, Place.axis_x, Place.axis_y, Place.axis_z}) {
        for (const double Number : {Vector.x, Vector.y, Vector.z}) {
            uint64 Bits = 0;
            std::memcpy(&Bits, &Number, sizeof Bits);
            // The shift carries a change in the high bits down, where the next product spreads it.
            Body.revision = (Body.revision ^ Bits) * 0x9E3779B97F4A7C15ULL;
            Body.revision ^= Body.revision >> 32;
        }
    }
    return Body;
}

void FComponentShapes::Read(UPrimitiveComponent &Component, int32 Item, uint64 Collider,
                            bool bTraceComplex, std::vector<GwShape> &Shapes) {
    using namespace Groundwork;
    UBodySetup *Setup = Component.GetBodySetup();
    const bool bIsOneBody =
        Cast<USkeletalMeshComponent>(&Component) == nullptr &&
        (Item >= 0 || Cast<UInstancedStaticMeshComponent>(&Component) == nullptr);
    bool bIsRead = false;
    if (auto *Land = Cast<ULandscapeHeightfieldCollisionComponent>(&Component)) {
        // Simple traces may meet a coarser copy of the heights, which cannot be read.
        bIsRead =
            (bTraceComplex || Land->SimpleCollisionSizeQuads == 0) && ReadLandscape(*Land, Shapes);
    } else if (Setup != nullptr && bIsOneBody) {
        const ECollisionTraceFlag Flag = Setup->GetCollisionTraceFlag();
        const bool bTriangles =
            Flag == CTF_UseComplexAsSimple || (bTraceComplex && Flag != CTF_UseSimpleAsComplex);
        const FTransform ToWorld = TransformOf(Component, Item);
        bIsRead = bTriangles ? ReadTriangles(*Setup, ToWorld, Shapes)
                             : ReadSimple(*Setup, ToWorld, Shapes);
    }
    if (!bIsRead) {
        Shapes = {UnreadableShape(CollisionBoundsOf(Component, Item))};
    }
    for (GwShape &Shape : Shapes) {
        Shape.collider = Collider;
    }
}

FComponentShapes::FCopy &FComponentShapes::CopyOf(UBodySetup &Setup) {
    Groundwork::PruneWhenDoubled(Copies, PruneAt);
    FCopy &Copy = Copies.FindOrAdd(TWeakObjectPtr<UBodySetup>(&Setup));
    if (Copy.Guid != Setup.BodySetupGuid) {
        Copy = FCopy();
        Copy.Guid = Setup.BodySetupGuid;
    }
    return Copy;
}

bool FComponentShapes::ReadSimple(UBodySetup &Setup, const FTransform &ToWorld,
                                  std::vector<GwShape> &Shapes) {
    using namespace Groundwork;
    const FKAggregateGeom &Parts = Setup.AggGeom;
    // The engine scales each solid by a rule of its own, and then only turns and moves it.
    const FVector Scale = ToWorld.GetScale3D();
    const FTransform Rigid(ToWorld.GetRotation(), ToWorld.GetLocation(), FVector(1, 1, 1));
    for (const FKBoxElem &Part : Parts.BoxElems) {
        const FKBoxElem Box = Part.GetFinalScaled(Scale, FTransform::Identity);
        Shapes.push_back(PlacedShape(GW_SHAPE_BOX, Box.GetTransform(), Rigid));
        Shapes.back().half_size = ToCore(FVector(Box.X, Box.Y, Box.Z) * 0.5);
    }
    for (const FKSphereElem &Part : Parts.SphereElems) {
        const FKSphereElem Sphere = Part.GetFinalScaled(Scale, FTransform::Identity);
        Shapes.push_back(PlacedShape(GW_SHAPE_SPHERE, Sphere.GetTransform(), Rigid));
        Shapes.back().radius = ToMetres(Sphere.Radius);
    }
    for (const FKSphylElem &Part : Parts.SphylElems) {
        const FKSphylElem Capsule = Part.GetFinalScaled(Scale, FTransform::Identity);
        Shapes.push_back(PlacedShape(GW_SHAPE_CAPSULE, Capsule.GetTransform(), Rigid));
        Shapes.back().radius = ToMetres(Capsule.Radius);
        Shapes.back().half_height = ToMetres(Capsule.Length) / 2;
    }
    std::vector<FGeometry> &Hulls = CopyOf(Setup).Hulls;
    for (int32 Index = 0; Index < Parts.ConvexElems.Num(); Index++) {
        const FKConvexElem &Part = Parts.ConvexElems[Index];
        if (Hulls.size() == static_cast<size_t>(Index)) {
            auto Hull = groundwork::Geometry::create_hull(PositionsToCore(Part.VertexData));
            if (!Hull || Part.VertexData.Num() == 0) {
                return false;
            }
            Hulls.push_back(std::make_shared<groundwork::Geometry>(std::move(Hull.value)));
        }
        Shapes.push_back(PlacedShape(GW_SHAPE_GEOMETRY, Part.GetTransform(), ToWorld));
        Shapes.back().geometry = Hulls[static_cast<size_t>(Index)]->handle();
    }
    return !Shapes.empty() && Shapes.size() == static_cast<size_t>(Parts.GetElementCount());
}

bool FComponentShapes::ReadTriangles(UBodySetup &Setup, const FTransform &ToWorld,
                                     std::vector<GwShape> &Shapes) {
    using namespace Groundwork;
    FCopy &Copy = CopyOf(Setup);
    if (Copy.Triangles == nullptr) {
        Generated().RemoveAndCopyValue(TWeakObjectPtr<UObject>(Setup.GetOuter()), Copy.Triangles);
    }
    if (Copy.Triangles == nullptr) {
        // The engine cooks a body's triangles from its outer in the same way.
        auto *Provider = Cast<IInterface_CollisionDataProvider>(Setup.GetOuter());
        FTriMeshCollisionData Data;
        if (Provider == nullptr || !Provider->GetPhysicsTriMeshData(&Data, Setup.bMeshCollideAll)) {
            return false;
        }
        std::vector<uint32_t> Indices;
        for (const FTriIndices &Triangle : Data.Indices) {
            Indices.insert(Indices.end(),
                           {static_cast<uint32_t>(Triangle.v0), static_cast<uint32_t>(Triangle.v1),
                            static_cast<uint32_t>(Triangle.v2)});
        }
        auto Mesh = groundwork::Geometry::create_mesh(PositionsToCore(Data.Vertices), Indices);
        if (!Mesh || Indices.empty()) {
            return false;
        }
        Copy.Triangles = std::make_shared<groundwork::Geometry>(std::move(Mesh.value));
        Copy.Sides = Data.bFlipNormals ? GW_SIDES_FRONT : GW_SIDES_BACK;
    }
    Shapes.push_back(PlacedShape(GW_SHAPE_GEOMETRY, FTransform::Identity, ToWorld));
    Shapes.back().geometry = Copy.Triangles->handle();
    Shapes.back().sides = Setup.bDoubleSidedGeometry ? GW_SIDES_BOTH : Copy.Sides;
    return true;
}

bool FComponentShapes::ReadLandscape(ULandscapeHeightfieldCollisionComponent &Land,
                                     std::vector<GwShape> &Shapes) {
    using namespace Groundwork;
    const int32 Side = Land.CollisionSizeQuads + 1;
    std::vector<float> Levels(static_cast<size_t>(Side) * Side);
    std::vector<uint8> Materials(Levels.size());
    GwShape Shape =
        PlacedShape(GW_SHAPE_GEOMETRY, FTransform::Identity, Land.GetComponentTransform());
    const bool bIsUpright = FMath::Abs(Shape.axis_x.y) + FMath::Abs(Shape.axis_z.y) < 1e-6;
    if (!bIsUpright || !Land.FillHeightTile(MakeArrayView(Levels.data(), Side * Side), 0, Side) ||
        !Land.FillMaterialIndexTile(MakeArrayView(Materials.data(), Side * Side), 0, Side)) {
        return false;
    }

    // The heights are the world's already, in centimetres.
    const double Cell = ToMetres(Land.CollisionScale);
    Shape.origin.y = 0;
    Shape.axis_x = {Shape.axis_x.x * Cell, 0, Shape.axis_x.z * Cell};
    Shape.axis_y = {0, ToMetres(1), 0};
    Shape.axis_z = {Shape.axis_z.x * Cell, 0, Shape.axis_z.z * Cell};
    std::vector<uint8> Holes;
    FBox AroundHoles(ForceInit);
    for (int32 Row = 0; Row < Side - 1; Row++) {
        for (int32 Column = 0; Column < Side - 1; Column++) {
            Holes.push_back(Materials[Row * Side + Column] == NoLandscapeMaterial);
            for (int32 Corner = 0; Corner < 4 && Holes.back() != 0; Corner++) {
                const int32 X = Column + Corner % 2;
                const int32 Y = Row + Corner / 2;
                const FVector At = Land.GetComponentTransform().TransformPosition(
                    FVector(X, Y, 0) * Land.CollisionScale);
                AroundHoles += FVector(At.X, At.Y, Levels[Y * Side + X]);
            }
        }
    }
    const auto Samples = static_cast<size_t>(Side);
    auto Made = groundwork::Geometry::create_heightmap(Levels.data(), Samples, Samples,
                                                       GW_DIAGONAL_MAIN, Holes.data());
    Heights = std::move(Made.value);
    Shape.geometry = Heights.handle();
    Shapes.push_back(Shape);
    // A cell with no material may be solid all the same, so traces decide there.
    if (AroundHoles.IsValid) {
        Shapes.push_back(UnreadableShape(AroundHoles.ExpandBy(1)));
    }
    return Made.status == GW_OK;
}
