// Stand-ins for Unreal's maths.
#pragma once

#include <algorithm>
#include <cmath>

struct FMath {
    static bool IsNaN(double Value) { return std::isnan(Value); }
    static bool IsFinite(double Value) { return std::isfinite(Value); }
    static unsigned FloorLog2(unsigned Value) { return Value > 1 ? 1 + FloorLog2(Value / 2) : 0; }
    static double Abs(double Value) { return std::abs(Value); }
    static int Max(int A, int B) { return std::max(A, B); }
    static double DegreesToRadians(double Degrees) { return Degrees / 57.29577951308232; }
    static double RadiansToDegrees(double Radians) { return Radians * 57.29577951308232; }
};

template <class T> struct TNarrowed;
struct FQuat;

struct FVector {
    template <class T> explicit FVector(const TNarrowed<T> &From) : FVector(From.Wide) {}
    FVector(double InX, double InY, double InZ) : X(InX), Y(InY), Z(InZ) {}
    double Size() const { return std::hypot(X, Y, Z); }
    FVector operator*(double By) const { return {X * By, Y * By, Z * By}; }
    FVector operator+(const FVector &By) const { return {X + By.X, Y + By.Y, Z + By.Z}; }
    FVector operator-(const FVector &By) const { return *this + By * -1; }
    FVector operator*(const FVector &By) const { return {X * By.X, Y * By.Y, Z * By.Z}; }
    FVector operator^(const FVector &By) const {
        return {Y * By.Z - Z * By.Y, Z * By.X - X * By.Z, X * By.Y - Y * By.X};
    }
    FQuat ToOrientationQuat() const;
    FVector GetSafeNormal() const { return *this * (1 / Size()); }
    void FindBestAxisVectors(FVector &First, FVector &Second) const {
        First = (*this ^ (std::abs(Z) > 0.5 ? FVector(1, 0, 0) : FVector(0, 0, 1))).GetSafeNormal();
        Second = First ^ *this;
    }
    bool operator==(const FVector &Other) const {
        return X == Other.X && Y == Other.Y && Z == Other.Z;
    }
    double X, Y, Z;
};

struct FVector2D {
    FVector2D(double InX, double InY) : X(InX), Y(InY) {}
    explicit FVector2D(const FVector &From) : X(From.X), Y(From.Y) {}
    double X, Y;
};

struct FIntPoint {
    FIntPoint(int InX, int InY) : X(InX), Y(InY) {}
    bool operator<(const FIntPoint &Other) const {
        return X != Other.X ? X < Other.X : Y < Other.Y;
    }
    int X, Y;
};

struct FLinearColor {
    FLinearColor(float InR, float InG, float InB) : R(InR), G(InG), B(InB) {}
    float R, G, B;
};

// Single precision is reached only by an explicit conversion.
template <class T> struct TNarrowed {
    explicit TNarrowed(const T &From) : Wide(From) {}
    T Wide;
};
using FVector2f = TNarrowed<FVector2D>;
using FVector3f = TNarrowed<FVector>;
using FVector4f = TNarrowed<FLinearColor>;

enum EForceInit { ForceInit };

struct FBox2D {
    FBox2D(FVector2D InMin, FVector2D InMax) : Min(InMin), Max(InMax), bIsValid(true) {}
    explicit FBox2D(EForceInit) : Min(0, 0), Max(0, 0), bIsValid(false) {}
    FVector2D Min, Max;
    bool bIsValid;
};

struct FBox {
    FBox(FVector InMin, FVector InMax) : Min(InMin), Max(InMax), IsValid(true) {}
    explicit FBox(EForceInit) : Min(0, 0, 0), Max(0, 0, 0), IsValid(false) {}
    FVector GetCenter() const { return (Min + Max) * 0.5; }
    FVector GetExtent() const { return (Max - Min) * 0.5; }
    FBox ExpandBy(double By) const {
        return {Min - FVector(By, By, By), Max + FVector(By, By, By)};
    }
    void operator+=(const FVector &At) {
        const FBox From = IsValid ? *this : FBox(At, At);
        *this = {
            {std::min(From.Min.X, At.X), std::min(From.Min.Y, At.Y), std::min(From.Min.Z, At.Z)},
            {std::max(From.Max.X, At.X), std::max(From.Max.Y, At.Y), std::max(From.Max.Z, At.Z)}};
    }
    FVector Min, Max;
    bool IsValid;
};

struct FBoxSphereBounds {
    FBox GetBox() const { return {Origin - BoxExtent, Origin + BoxExtent}; }
    FVector Origin{0, 0, 0}, BoxExtent{0, 0, 0};
};

struct FQuat {
    static const FQuat Identity;
    FQuat(double InX, double InY, double InZ, double InW) : X(InX), Y(InY), Z(InZ), W(InW) {}
    FVector Axis() const { return {X, Y, Z}; }
    FVector RotateVector(const FVector &Vector) const {
        return Vector + (Axis() ^ ((Axis() ^ Vector) + Vector * W)) * 2;
    }
    double X, Y, Z, W;
};
inline const FQuat FQuat::Identity(0, 0, 0, 1);

// It turns X to this direction, with no roll.
inline FQuat FVector::ToOrientationQuat() const {
    const double Yaw = std::atan2(Y, X) / 2;
    const double Pitch = std::atan2(Z, std::hypot(X, Y)) / 2;
    return {std::sin(Pitch) * std::sin(Yaw), -std::sin(Pitch) * std::cos(Yaw),
            std::cos(Pitch) * std::sin(Yaw), std::cos(Pitch) * std::cos(Yaw)};
}

// Only a yaw. At 90 it turns X to Y.
struct FRotator {
    FRotator(double, double InYaw, double) : Yaw(InYaw) {}
    FQuat Quaternion() const {
        const double Half = FMath::DegreesToRadians(Yaw) / 2;
        return {0, 0, std::sin(Half), std::cos(Half)};
    }
    double Yaw;
};

// It scales, then rotates, then moves.
struct FTransform {
    static const FTransform Identity;
    FTransform() = default;
    explicit FTransform(const FVector &At) : Translation(At) {}
    FTransform(const FRotator &Turn, const FVector &At)
        : Rotation(Turn.Quaternion()), Translation(At) {}
    FTransform(const FQuat &Turn, const FVector &At, const FVector &By)
        : Rotation(Turn), Translation(At), Scale(By) {}

    FQuat GetRotation() const { return Rotation; }
    FVector GetScale3D() const { return Scale; }
    FVector GetLocation() const { return Translation; }
    FVector TransformPosition(const FVector &Point) const {
        return TransformVector(Point) + Translation;
    }
    FVector InverseTransformPosition(const FVector &Point) const {
        const FQuat Back(Rotation.X, Rotation.Y, Rotation.Z, -Rotation.W);
        return Back.RotateVector(Point - Translation) *
               FVector(1 / Scale.X, 1 / Scale.Y, 1 / Scale.Z);
    }
    FVector TransformVector(const FVector &Vector) const {
        return Rotation.RotateVector(Vector * Scale);
    }
    // This one first. Of the other, only the translation is right.
    FTransform operator*(const FTransform &Other) const {
        return {Rotation, Other.TransformPosition(Translation), Scale};
    }
    bool Equals(const FTransform &Other) const {
        return Translation == Other.Translation && Rotation.Axis() == Other.Rotation.Axis() &&
               Scale == Other.Scale;
    }

    FQuat Rotation{0, 0, 0, 1};
    FVector Translation{0, 0, 0};
    FVector Scale{1, 1, 1};
};
inline const FTransform FTransform::Identity;
