// A world with its ground subsystem, which must log nothing.
#pragma once

#include "../cpp/check.hpp"
#include "GroundworkGenerator.h"
#include "GroundworkSettings.h"
#include "SceneGroundSubsystem.h"

struct FGame {
    explicit FGame(const UGroundworkSettings &Settings = {}) {
        FSubsystemCollectionBase Collection;
        World->Ground = Ground;
        Ground->Initialize(Collection);
        CHECK(Ground->bIsInitialized && Ground->ApplySettings(Settings));
    }

    ~FGame() {
        Ground->Deinitialize();
        CHECK(LoggedLines.empty() && FWorldDelegates::LevelAddedToWorld.Listeners.empty());
        for (const std::string &Line : std::exchange(LoggedLines, {})) {
            std::printf("logged: %s\n", Line.c_str());
        }
        Ground->bIsGarbage = true;
        CollectGarbage();
        World->DeliverTraces();
        AllObjects.clear();
    }

    template <class T = AActor>
    UPrimitiveComponent *Add(const FBox2D &Area, double Z, const char *Name = "",
                             FVector2D Slope = {0, 0}) const {
        auto *Slab = NewObject<T>(World, Name)->template AddComponent<UPrimitiveComponent>();
        Slab->Extent = {(Area.Max.X - Area.Min.X) / 2, (Area.Max.Y - Area.Min.Y) / 2, 0};
        Slab->Transform.Translation = FVector(Area.Min.X, Area.Min.Y, Z) + Slab->Extent;
        Slab->Slope = Slope;
        FKConvexElem Flat;
        for (const double X : {-Slab->Extent.X, Slab->Extent.X}) {
            for (const double Y : {-Slab->Extent.Y, Slab->Extent.Y}) {
                Flat.VertexData.Add({X, Y, X * Slope.X + Y * Slope.Y});
            }
        }
        Slab->Setup = NewObject<UBodySetup>();
        Slab->Setup->AggGeom.ConvexElems.Add(Flat);
        return Slab;
    }

    void Frames(int Count) const {
        for (int Frame = 0; Frame < Count; Frame++) {
            World->DeliverTraces();
            Ground->Tick(0);
            CollectGarbage();
        }
    }

    void Fill(const FBox2D &Area) const {
        Ground->Prefetch(Area);
        for (int Frame = 0; Frame < 100000 && Ground->Stats().Queued > 0; Frame++) {
            Frames(1);
        }
    }

    double Z(double X, double Y) const {
        double Found = 0;
        return Ground->GroundZ({X, Y}, Found) == EGroundworkAnswer::Ground ? Found : NAN;
    }

    UWorld *World = NewObject<UWorld>();
    USceneGroundSubsystem *Ground = NewObject<USceneGroundSubsystem>(World);
};

inline bool IsNear(double Actual, double Expected, double Tolerance = 1) {
    return std::abs(Actual - Expected) <= Tolerance;
}

inline bool IsNear(const FVector &Actual, const FVector &Expected, double Tolerance = 0.01) {
    return (Actual - Expected).Size() <= Tolerance;
}

inline bool TakeLog(const char *Text) {
    const bool bFound = LoggedLines.size() == 1 && LoggedLines[0].find(Text) != std::string::npos;
    LoggedLines.clear();
    return bFound;
}

template <class Done> void TickUntil(AActor &Actor, Done IsDone) {
    for (int Frame = 0; Frame < 60000 && !IsDone(); Frame++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        Actor.Tick(0);
    }
    CHECK(IsDone());
}

inline void Finish(AGroundworkGenerator &Generator) {
    TickUntil(Generator, [&] { return !Generator.IsBuilding(); });
}

inline int64 CountParts() {
    return std::count_if(AllObjects.begin(), AllObjects.end(),
                         [](const std::shared_ptr<UObject> &Each) {
                             return IsValid(Cast<UMeshComponent>(Each.get()));
                         });
}
