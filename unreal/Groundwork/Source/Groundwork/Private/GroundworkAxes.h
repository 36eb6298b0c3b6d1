#pragma once

#include "CoreMinimal.h"
#include "GroundworkTypes.h"
#include "groundwork.hpp"

/** Between Unreal's centimetres with Z up and the core's metres with Y up. The swap mirrors yaw. */
namespace Groundwork {

constexpr double CentimetresPerMetre = 100;

inline double ToMetres(double Length) { return Length / CentimetresPerMetre; }

inline double ToCentimetres(double Length) { return Length * CentimetresPerMetre; }

inline GwVec3 ToCore(const FVector &Location) {
    return {ToMetres(Location.X), ToMetres(Location.Z), ToMetres(Location.Y)};
}

inline GwPoint ToCore(const FVector2D &Point) { return {ToMetres(Point.X), ToMetres(Point.Y)}; }

inline GwPoint ToCorePoint(const FVector &Location) {
    return ToCore(FVector2D(Location.X, Location.Y));
}

inline GwArea ToCore(const FBox2D &Area) {
    return {ToMetres(Area.Min.X), ToMetres(Area.Min.Y), ToMetres(Area.Max.X), ToMetres(Area.Max.Y)};
}

inline GwVec3 DirectionToCore(const FVector &Direction) {
    return {Direction.X, Direction.Z, Direction.Y};
}

inline GwQuat ToCore(const FQuat &Turn) { return {-Turn.X, -Turn.Z, -Turn.Y, Turn.W}; }

inline double YawToCore(double Degrees) { return -FMath::DegreesToRadians(Degrees); }

inline FVector DirectionToUnreal(const GwVec3 &Direction) {
    return FVector(Direction.x, Direction.z, Direction.y);
}

inline FVector ToUnreal(const GwVec3 &Position) {
    return DirectionToUnreal(Position) * CentimetresPerMetre;
}

inline FBox2D ToUnreal(const GwArea &Area) {
    return FBox2D(FVector2D(ToCentimetres(Area.min_x), ToCentimetres(Area.min_z)),
                  FVector2D(ToCentimetres(Area.max_x), ToCentimetres(Area.max_z)));
}

inline double YawToUnreal(double Radians) { return -FMath::RadiansToDegrees(Radians); }

inline FQuat ToUnreal(const GwQuat &Turn) { return FQuat(-Turn.x, -Turn.z, -Turn.y, Turn.w); }

inline FTransform ToUnreal(const GwModelInstance &Instance) {
    return FTransform(ToUnreal(Instance.rotation), ToUnreal(Instance.position),
                      DirectionToUnreal(Instance.scale));
}

/** A marker faces the core's -Z, which is a quarter turn from Unreal's forward. */
inline FTransform ToUnreal(const GwMarker &Marker) {
    return FTransform(FRotator(0, YawToUnreal(Marker.yaw) - 90, 0), ToUnreal(Marker.position));
}

/** A traveller never rolls, so its heading gives all of its turn. */
inline FTransform PoseToUnreal(const groundwork::Pose &Rows) {
    const FVector Forward = DirectionToUnreal({-Rows[2], -Rows[6], -Rows[10]});
    const double Size = Forward == FVector(0, 0, 0) ? 0 : 1;
    return FTransform(Forward.ToOrientationQuat(), ToUnreal(GwVec3{Rows[3], Rows[7], Rows[11]}),
                      FVector(Size, Size, Size));
}

} // namespace Groundwork
