// Stand-ins for Unreal's actors, collision and subsystems, written to their documented behaviour.
#pragma once

#include "Collision.h"

#include <cmath>
#include <cstdlib>

enum ECollisionChannel { ECC_WorldStatic, ECC_WorldDynamic, ECC_Pawn };
enum ECollisionResponse { ECR_Overlap, ECR_Block };
enum EClassFlags { CLASS_Abstract };
enum class EAsyncTraceType { Multi };
enum class ESpawnActorCollisionHandlingMethod { Undefined, AlwaysSpawn };
namespace EComponentMobility {
enum Type { Static, Movable };
}
namespace EAnimationMode {
enum Type { AnimationBlueprint, AnimationSingleNode };
}
namespace EEndPlayReason {
enum Type { Destroyed };
}
namespace EWorldType {
enum Type { Game, Editor, PIE };
}

class AActor;
class ULevel : public UObject {};
class USceneGroundSubsystem;

class UMaterialInterface : public UObject {
public:
    bool bHasTextureParameter = false;
};

struct UCollisionProfile {
    static inline const FName BlockAll_ProfileName = "BlockAll";
    static inline const FName NoCollision_ProfileName = "NoCollision";
};

class UDataAsset : public UObject {};
class UBlueprintFunctionLibrary : public UObject {};

class UDeveloperSettings : public UObject {
public:
    virtual FName GetCategoryName() const { return {}; }
};

class UClass : public UObject {
public:
    bool HasAnyClassFlags(EClassFlags) const { return !Construct; }
    std::function<void(AActor &)> Construct;
};

template <class T> struct TSubclassOf {
    UClass *Get() const { return Class; }
    UClass *Class = nullptr;
};

class USceneComponent : public UObject {
public:
    using Super = USceneComponent;
    void SetRelativeTransform(const FTransform &Relative) { Transform = Relative; }
    void SetMobility(EComponentMobility::Type Value) { Mobility = Value; }
    void SetVisibility(bool bNewVisibility) { bVisible = bNewVisibility; }
    bool bVisible = true;
    void SetupAttachment(USceneComponent *Parent) { AttachParent = Parent; }
    void SetAbsolute(bool bLocation, bool, bool) { bAbsolute = bLocation; }
    void SetWorldLocation(const FVector &Location) {
        Transform.Translation =
            bAbsolute ? Location : Location - AttachParent->Transform.Translation;
    }
    void RegisterComponent();
    void DestroyComponent() {
        OnComponentDestroyed(false);
        bIsGarbage = true;
    }
    virtual void OnRegister() {}
    virtual void OnComponentDestroyed(bool) {}
    AActor *GetOwner() const { return Owner; }
    const TArray<USceneComponent *> &GetAttachChildren() const { return Children; }
    const FTransform &GetComponentTransform() const { return Transform; }

    EComponentMobility::Type Mobility = EComponentMobility::Static;
    TArray<FName> ComponentTags;
    AActor *Owner = nullptr;
    USceneComponent *AttachParent = nullptr;
    TArray<USceneComponent *> Children;
    FTransform Transform;
    FVector Extent{0, 0, 0};
    bool bAbsolute = false;
};

// Traces meet a rectangle through its location, tilted by Slope, unless a test gives its Surface.
class UPrimitiveComponent : public USceneComponent {
public:
    ECollisionResponse GetCollisionResponseToChannel(ECollisionChannel) const { return Response; }
    ECollisionChannel GetCollisionObjectType() const { return ObjectType; }
    bool IsSimulatingPhysics() const { return bSimulates; }
    void SetCollisionProfileName(const FName &Profile) {
        Response = Profile.Text.Text == "BlockAll" ? ECR_Block : ECR_Overlap;
    }
    void SetCullDistance(float Distance) { LDMaxDrawDistance = Distance; }
    void SetCastShadow(bool bValue) { CastShadow = bValue; }
    UBodySetup *GetBodySetup() const { return Setup; }
    const FBodyInstance *GetBodyInstance(const FName &, bool, int32) const {
        Instance.Bounds = {Transform.Translation - Extent, Transform.Translation + Extent};
        return &Instance;
    }
    virtual int32 CountItems() const { return 0; }

    float MinDrawDistance = 0, LDMaxDrawDistance = 0;
    bool CastShadow = true;
    UBodySetup *Setup = nullptr;
    mutable FBodyInstance Instance;
    FBoxSphereBounds Bounds;
    // The Z at a world X and Y, or NaN.
    std::function<double(double, double)> Surface;
    ECollisionResponse Response = ECR_Block;
    ECollisionChannel ObjectType = ECC_WorldStatic;
    bool bSimulates = false;
    FVector2D Slope{0, 0};
};

class UMeshComponent : public UPrimitiveComponent {
public:
    int32 GetNumMaterials() const { return static_cast<int32>(Materials.size()); }
    UMaterialInterface *GetMaterial(int32 Slot) const { return Materials.at(Slot); }
    void SetMaterial(int32 Slot, UMaterialInterface *Material) { Materials.at(Slot) = Material; }
    std::vector<UMaterialInterface *> Materials;
};

class UAnimSingleNodeInstance : public UObject {
public:
    UObject *GetAnimationAsset() const { return Asset; }
    UObject *Asset = nullptr;
};

class USkeletalMeshComponent : public UMeshComponent {
public:
    EAnimationMode::Type GetAnimationMode() const { return Mode; }
    UAnimSingleNodeInstance *GetSingleNodeInstance() const { return Playing; }
    UClass *GetAnimClass() { return AnimClass; }
    UObject *GetSkeletalMeshAsset() const { return Asset; }

    struct {
        UObject *AnimToPlay = nullptr;
    } AnimationData;
    EAnimationMode::Type Mode = EAnimationMode::AnimationBlueprint;
    UAnimSingleNodeInstance *Playing = nullptr;
    UClass *AnimClass = nullptr;
    UObject *Asset = nullptr;
};

class AActor : public UObject {
public:
    using Super = AActor;
    bool bIsSpatiallyLoaded = true;
    virtual void BeginPlay() {}
    virtual void EndPlay(const EEndPlayReason::Type) {}
    virtual void Tick(float) {}
    template <class T> T *CreateDefaultSubobject(const FName &) { return AddComponent<T>(); }
    void SetRootComponent(USceneComponent *Root) { Components.at(0) = Root; }
    const FTransform &GetActorTransform() const { return GetRootComponent()->Transform; }
    USceneComponent *GetRootComponent() const {
        return Components.empty() ? nullptr : Components[0];
    }
    AActor *GetAttachParentActor() const { return Parent; }
    FVector GetActorLocation() const { return GetRootComponent()->Transform.Translation; }
    void SetActorHiddenInGame(bool bValue) { bHidden = bValue; }
    void SetActorEnableCollision(bool bValue) { bCollides = bValue; }
    bool Destroy() {
        std::for_each(Components.begin(), Components.end(),
                      [](UObject *Each) { Each->bIsGarbage = true; });
        return bIsGarbage = true;
    }

    // The first is the root, and the rest are attached to it.
    template <class T> T *AddComponent() {
        T *Component = NewObject<T>(World);
        Component->Owner = this;
        if (!Components.empty()) {
            Components[0]->Children.Add(Component);
        }
        Components.push_back(Component);
        return Component;
    }

    struct {
        bool bCanEverTick = false;
    } PrimaryActorTick;
    TArray<FName> Tags;
    AActor *Parent = nullptr;
    bool bHidden = false;
    bool bCollides = true;
    std::vector<USceneComponent *> Components;
};

inline void USceneComponent::RegisterComponent() {
    const auto *Parent = Cast<USceneComponent>(Outer);
    Owner = Parent != nullptr ? Parent->Owner : Cast<AActor>(Outer);
    OnRegister();
}

// Its actor lives from when it is registered until it is destroyed.
class UChildActorComponent : public USceneComponent {
public:
    void SetChildActorClass(TSubclassOf<AActor> Given) { Class = Given; }
    AActor *GetChildActor() const { return Child.Get(); }
    void OnRegister() override {
        Child = NewObject<AActor>(World);
        Child->AddComponent<USceneComponent>()->Transform = Transform;
        Class.Get()->Construct(*Child.Get());
    }
    void OnComponentDestroyed(bool) override {
        if (Child.IsValid()) {
            Child->Destroy();
        }
    }

private:
    TSubclassOf<AActor> Class;
    TWeakObjectPtr<AActor> Child;
};

class APawn : public AActor {};

class APlayerController : public AActor {
public:
    APawn *GetPawn() const { return Pawn; }
    APawn *Pawn = nullptr;
};

struct FOverlapResult {
    UPrimitiveComponent *GetComponent() const { return Component.Get(); }
    TWeakObjectPtr<UPrimitiveComponent> Component;
    int32 ItemIndex = -1;
};

struct FHitResult : FOverlapResult {
    FVector ImpactPoint, ImpactNormal;
    bool bStartPenetrating = false;
};

struct FCollisionObjectQueryParams {
    FCollisionObjectQueryParams() = default;
    FCollisionObjectQueryParams(ECollisionChannel Type) { AddObjectTypesToQuery(Type); }
    void AddObjectTypesToQuery(ECollisionChannel Type) { Bits |= 1 << Type; }
    int32 Bits = 0;
};

struct FCollisionQueryParams {
    bool bTraceComplex = false;
};

struct FCollisionShape {
    static FCollisionShape MakeBox(const FVector &) { return {}; }
};

struct FActorSpawnParameters {
    ESpawnActorCollisionHandlingMethod SpawnCollisionHandlingOverride{};
};

struct FTraceHandle {};

struct FTraceDatum {
    TArray<FHitResult> OutHits;
    uint32 UserData = 0;
};

using FTraceDelegate = TDelegate<void, const FTraceHandle &, FTraceDatum &>;

struct FWorldDelegates {
    static inline TMulticast<ULevel *, UWorld *> LevelAddedToWorld, LevelRemovedFromWorld;
};

class UWorld : public UObject {
public:
    bool HasBegunPlay() const { return bBegunPlay; }
    bool bBegunPlay = true;

    // Hits come in the order of creation, not of distance.
    bool LineTraceMultiByObjectType(TArray<FHitResult> &Hits, const FVector &Start,
                                    const FVector &End, const FCollisionObjectQueryParams &Types,
                                    const FCollisionQueryParams &) const {
        for (UPrimitiveComponent *Each : Colliders(Types)) {
            const FVector From = Start + Each->Transform.Translation * -1;
            const double Z = Each->Surface ? Each->Surface(Start.X, Start.Y)
                                           : Each->Transform.Translation.Z +
                                                 Each->Slope.X * From.X + Each->Slope.Y * From.Y;
            if (std::abs(From.X) <= Each->Extent.X && std::abs(From.Y) <= Each->Extent.Y &&
                Z <= Start.Z && Z >= End.Z) {
                Hits.Add({{Each}, {Start.X, Start.Y, Z}, {-Each->Slope.X, -Each->Slope.Y, 1}});
            }
        }
        return Hits.Num() > 0;
    }

    // The result is found now and delivered by DeliverTraces, at the start of the next frame.
    FTraceHandle AsyncLineTraceByObjectType(EAsyncTraceType, const FVector &Start,
                                            const FVector &End,
                                            const FCollisionObjectQueryParams &Types,
                                            const FCollisionQueryParams &Params,
                                            const FTraceDelegate *Delegate, uint32 UserData) {
        Pending.push_back({*Delegate, {{}, UserData}});
        LineTraceMultiByObjectType(Pending.back().second.OutHits, Start, End, Types, Params);
        return {};
    }

    void DeliverTraces() {
        for (; !Pending.empty(); Pending.pop_back()) {
            Pending.back().first.Execute({}, Pending.back().second);
        }
    }

    bool OverlapMultiByObjectType(TArray<FOverlapResult> &Overlaps, const FVector &, const FQuat &,
                                  const FCollisionObjectQueryParams &Types, const FCollisionShape &,
                                  const FCollisionQueryParams &) const {
        for (UPrimitiveComponent *Each : Colliders(Types)) {
            for (int32 Item = Each->CountItems() > 0 ? 0 : -1; Item < Each->CountItems(); Item++) {
                Overlaps.Add({Each, Item});
            }
        }
        return Overlaps.Num() > 0;
    }

    template <class T>
    T *SpawnActor(UClass *Class, const FTransform &, const FActorSpawnParameters &) {
        T *Actor = NewObject<T>(this);
        Class->Construct(*Actor);
        return Actor;
    }

    struct FPlayerIterator {
        explicit operator bool() const { return Player.IsValid(); }
        void operator++() { Player = {}; }
        const TWeakObjectPtr<APlayerController> *operator->() const { return &Player; }
        TWeakObjectPtr<APlayerController> Player;
    };
    FPlayerIterator GetPlayerControllerIterator() const { return {Player}; }

    template <class T> T *GetSubsystem() const { return Ground; }

    USceneGroundSubsystem *Ground = nullptr;
    APlayerController *Player = nullptr;
    std::vector<std::pair<FTraceDelegate, FTraceDatum>> Pending;

private:
    static std::vector<UPrimitiveComponent *> Colliders(const FCollisionObjectQueryParams &Types) {
        if (!IsInGameThread()) {
            std::abort();
        }
        std::vector<UPrimitiveComponent *> Found;
        for (const std::shared_ptr<UObject> &Object : AllObjects) {
            auto *Each = Cast<UPrimitiveComponent>(Object.get());
            if (IsValid(Each) && Each->Owner != nullptr && Each->Owner->bCollides &&
                (Types.Bits >> Each->ObjectType & 1) != 0) {
                Found.push_back(Each);
            }
        }
        return Found;
    }
};

struct FSubsystemCollectionBase {};
struct TStatId {};

// It ticks only if Initialize was forwarded.
class UTickableWorldSubsystem : public UObject {
public:
    using Super = UTickableWorldSubsystem;
    virtual void Initialize(FSubsystemCollectionBase &) { bIsInitialized = true; }
    virtual void Deinitialize() { bIsInitialized = false; }
    virtual void Tick(float) {}
    virtual TStatId GetStatId() const = 0;
    virtual bool DoesSupportWorldType(const EWorldType::Type) const { return true; }
    bool bIsInitialized = false;
};
