#pragma once

#include "CoreMinimal.h"
#include "UObject/WeakObjectPtr.h"
#include "groundwork.hpp"

#include <memory>

class UBodySetup;
class ULandscapeHeightfieldCollisionComponent;
class UPrimitiveComponent;

/** Reads a component's collision as the core's shapes. Use it on the game thread. */
class FComponentShapes {
public:
    /** Lets a generated mesh be read from its model, and not from the object that was made of it.
     */
    static void NoteGenerated(UObject &Made, groundwork::Geometry &&Triangles);

    /** What tells the core where a body is and when it has changed. `Item` is an instance's index.
     */
    static GwBody Describe(UPrimitiveComponent &Component, int32 Item, uint64 Id);

    /** Appends the shapes. What cannot be read becomes one unreadable box. */
    void Read(UPrimitiveComponent &Component, int32 Item, uint64 Collider, bool bTraceComplex,
              std::vector<GwShape> &Shapes);

    /** Has every mesh copied again when it is next read. */
    void Forget() { Copies.Reset(); }

private:
    using FGeometry = std::shared_ptr<groundwork::Geometry>;

    /** The meshes of one body setup, which all its instances share. */
    struct FCopy {
        FGuid Guid;
        FGeometry Triangles;
        GwSides Sides = GW_SIDES_FRONT;
        std::vector<FGeometry> Hulls;
    };

    static TMap<TWeakObjectPtr<UObject>, FGeometry> &Generated();

    FCopy &CopyOf(UBodySetup &Setup);
    bool ReadSimple(UBodySetup &Setup, const FTransform &ToWorld, std::vector<GwShape> &Shapes);
    bool ReadTriangles(UBodySetup &Setup, const FTransform &ToWorld, std::vector<GwShape> &Shapes);
    bool ReadLandscape(ULandscapeHeightfieldCollisionComponent &Land, std::vector<GwShape> &Shapes);

    TMap<TWeakObjectPtr<UBodySetup>, FCopy> Copies;
    int32 PruneAt = 0;
    /** The last landscape's heights, which the core takes before anything else is read. */
    groundwork::Geometry Heights;
};
