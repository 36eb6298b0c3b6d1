// Each component's surface is given as Unreal documents it, apart from what the plugin reads.
#include "game.h"

namespace {

const FBox2D Around({200, 1200}, {1800, 2800});

struct UTriangles : UObject, IInterface_CollisionDataProvider {
    // It goes clockwise from above, and rises along X.
    bool GetPhysicsTriMeshData(FTriMeshCollisionData *Data, bool) override {
        *Data = {{FVector3f({0, 0, 0}), FVector3f({0, 600, 0}), FVector3f({300, 0, 150})},
                 {{0, 1, 2}},
                 true};
        return bIsOnCpu;
    }
    bool bIsOnCpu = true;
};

// The component is turned so that its X lies along the world's Y. The surface counts from its
// place.
template <class T = UPrimitiveComponent, class F>
T *Place(const FGame &Game, const FVector &Scale, F Surface) {
    T *Component = NewObject<AActor>(Game.World)->AddComponent<T>();
    Component->Name = "Odd";
    Component->Extent = {800, 800, 800};
    Component->Transform = {FRotator(0, 90, 0).Quaternion(), {1000, 2000, 500}, Scale};
    Component->Setup = NewObject<UBodySetup>();
    Component->Surface = [=](double X, double Y) { return 500 + Surface(X - 1000, Y - 2000); };
    return Component;
}

// How many of 400 points were cached. All must be right.
int64 CountCached(const FGame &Game, const UPrimitiveComponent &Component) {
    Game.Fill(Around);
    const int64 Before = Game.Ground->Stats().Cached;
    int Found = 0;
    for (int Row = 0; Row < 20; Row++) {
        for (int Column = 0; Column < 20; Column++) {
            const double X = 213 + Column * 79;
            const double Y = 1221 + Row * 77;
            const double Z = Game.Z(X, Y);
            CHECK(std::isnan(Z) ? std::isnan(Component.Surface(X, Y))
                                : IsNear(Z, Component.Surface(X, Y)));
            Found += std::isnan(Z) ? 0 : 1;
        }
    }
    CHECK(Found > 10);
    return Game.Ground->Stats().Cached - Before;
}

double Wedge(double X, double Y) {
    return X <= 0 && Y >= 0 && Y / 600 - X / 600 <= 1 ? Y / 4 : NAN;
}

} // namespace

TEST(a_box_is_scaled_along_its_own_axes) {
    const FGame Game;
    auto *Box = Place(Game, {3, 2, 1}, [](double X, double Y) {
        return std::abs(X + 200) <= 100 && std::abs(Y) <= 300 ? 200 : NAN;
    });
    Box->Setup->AggGeom.BoxElems.Add({{FTransform({0, 100, 100})}, 200, 100, 200});
    CHECK(CountCached(Game, *Box) == 400);
}

TEST(a_sphere_stays_round_and_a_capsule_lies_along_its_z) {
    const FGame Game;
    auto *Both = Place(Game, {2, 2, 3}, [](double X, double Y) {
        const double Along = std::max(0.0, std::abs(Y) - 400);
        return std::fmax(std::sqrt(4e4 - (X - 500) * (X - 500) - Y * Y),
                         std::sqrt(4e4 - X * X - Along * Along));
    });
    Both->Setup->AggGeom.SphereElems.Add({{FTransform({0, -250, 0})}, 100});
    const FTransform Lying(FQuat(0, std::sqrt(0.5), 0, std::sqrt(0.5)), {0, 0, 0}, {1, 1, 1});
    Both->Setup->AggGeom.SphylElems.Add({{Lying}, 100, 200});
    CHECK(CountCached(Game, *Both) == 400);
}

TEST(triangles_are_read_from_the_bodys_outer_or_else_named_once) {
    for (const bool bIsOnCpu : {true, false}) {
        const FGame Game;
        auto *Mesh = Place(Game, {2, 1, 1}, Wedge);
        auto *Triangles = NewObject<UTriangles>();
        Triangles->bIsOnCpu = bIsOnCpu;
        Mesh->Setup->Outer = Triangles;
        Mesh->Setup->CollisionTraceFlag = CTF_UseComplexAsSimple;
        CHECK(CountCached(Game, *Mesh) == (bIsOnCpu ? 400 : 0));
        Game.Frames(30);
        CHECK(bIsOnCpu || TakeLog("Queries over Odd trace"));
    }
}

TEST(collision_that_disagrees_with_traces_is_left_to_them) {
    const FGame Game;
    auto *Wrong = Place(Game, {1, 1, 1}, Wedge);
    Wrong->Setup->AggGeom.BoxElems.Add({{}, 900, 900, 900});
    CHECK(CountCached(Game, *Wrong) == 0 && TakeLog("Odd"));
}

TEST(each_instance_is_read_where_it_stands_and_followed_when_it_moves) {
    const FGame Game;
    double Lift = 0;
    auto *Many = Place<UInstancedStaticMeshComponent>(Game, {1, 1, 1}, [&](double X, double Y) {
        return std::abs(std::abs(X) - 400) <= 200 && std::abs(Y) <= 200 ? 50 + (X > 0 ? Lift : 0)
                                                                        : NAN;
    });
    Many->Setup->AggGeom.BoxElems.Add({{}, 400, 400, 100});
    Many->Instances = {FTransform({600, 2000, 500}), FTransform({1400, 2000, 500})};
    CHECK(CountCached(Game, *Many) == 400);
    Many->Instances[1].Translation.Z += Lift = 70;
    Game.Frames(2);
    CHECK(CountCached(Game, *Many) == 400);
}

TEST(a_landscape_is_read_and_only_its_holes_trace) {
    const FGame Game;
    // Two cells of 3 m each way, with a peak in the middle and a hole in the second cell.
    auto *Land = Place<ULandscapeHeightfieldCollisionComponent>(
        Game, {100, 100, 100}, [](double X, double Y) {
            const double U = Y / 300 - 1;
            const double V = -X / 300 - 1;
            const bool bIsSolid = std::abs(U) <= 1 && std::abs(V) <= 1 && !(U > 0 && V < 0);
            return bIsSolid
                       ? 100 * std::max(0.0,
                                        1 - std::max({std::abs(U), std::abs(V), std::abs(U - V)}))
                       : NAN;
        });
    Land->CollisionSizeQuads = 2;
    Land->CollisionScale = 3;
    Land->Heights = {500, 500, 500, 500, 600, 500, 500, 500, 500};
    Land->Materials = {0, 255, 255, 0, 0, 255, 255, 255, 255};
    // Nine of the points lie in the hole, and three more on its rim.
    CHECK(CountCached(Game, *Land) == 400 - 12 && TakeLog("Odd"));
}
