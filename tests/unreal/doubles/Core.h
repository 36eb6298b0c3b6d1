// Stand-ins for Unreal's containers, maths, objects and delegates, with only what the plugin uses.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

using int32 = int32_t;
using int64 = int64_t;
using uint8 = uint8_t;
using uint32 = uint32_t;
using uint64 = uint64_t;

#define GROUNDWORK_API
#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY()
#define IMPLEMENT_MODULE(Class, Name)
#define DECLARE_LOG_CATEGORY_EXTERN(...) static_assert(true)
#define DEFINE_LOG_CATEGORY(Name) static_assert(true)
#define RETURN_QUICK_DECLARE_CYCLE_STAT(...)                                                       \
    return {}
#define TEXT(Text) Text
#define UE_LOG(Category, Level, Format, Text) LoggedLines.emplace_back(Text)
// These return temporaries, as the engine's do, so that a kept pointer is caught.
#define UTF8_TO_TCHAR(Text) std::string(Text).c_str()
#define TCHAR_TO_UTF8(Text) std::string(Text).c_str()
// NOLINTBEGIN(bugprone-macro-parentheses): the name of a type cannot be put in them.
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, A, a) using Name = TMulticast<A>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(Name, A, a, B, b, C, c)                     \
    using Name = TMulticast<A, B, C>
#define DECLARE_DYNAMIC_DELEGATE_RetVal_OneParam(R, Name, A, a) using Name = TDelegate<R, A>
// NOLINTEND(bugprone-macro-parentheses)

inline std::vector<std::string> LoggedLines;

template <class T> T &&MoveTemp(T &Value) { return std::move(Value); }
template <class T> using TObjectPtr = T *;
template <class T> using TEnumAsByte = T;
template <class T> using TPimplPtr = std::shared_ptr<T>;
template <class T, class A> TPimplPtr<T> MakePimpl(A &Argument) {
    return std::make_shared<T>(Argument);
}

template <class K, class V> struct TPair {
    K Key;
    V Value;
};

template <class T> class TArray {
public:
    TArray() = default;
    TArray(std::initializer_list<T> List) : Items(List) {}
    int32 Num() const { return static_cast<int32>(Items.size()); }
    void Add(const T &Item) { Items.push_back(Item); }
    template <class... A> void Emplace(A... Arguments) { Items.push_back(T{Arguments...}); }
    void Reserve(int32 Count) { Items.reserve(Count); }
    void Reset() { Items.clear(); }
    template <class P> bool ContainsByPredicate(P Test) const {
        return std::any_of(begin(), end(), Test);
    }
    const T &operator[](int32 Index) const { return Items.at(Index); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

private:
    std::vector<T> Items;
};

template <class T> class TSet {
public:
    TSet() = default;
    explicit TSet(const TArray<T> &From) : Items(From.begin(), From.end()) {}
    void Add(const T &Item) { Items.insert(Item); }
    TSet Difference(const TSet &Other) const {
        TSet Result;
        std::set_difference(begin(), end(), Other.begin(), Other.end(),
                            std::inserter(Result.Items, Result.Items.end()));
        return Result;
    }
    TArray<T> Array() const {
        TArray<T> Result;
        std::for_each(begin(), end(), [&](const T &Item) { Result.Add(Item); });
        return Result;
    }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

private:
    std::set<T> Items;
};

template <class K, class V> class TMap {
public:
    V &Add(const K &Key, const V &Value) { return Items[Key] = Value; }
    V &FindOrAdd(const K &Key) { return Items[Key]; }
    const V *Find(const K &Key) const { return Items.count(Key) != 0 ? &Items.at(Key) : nullptr; }
    V FindRef(const K &Key) const { return Find(Key) != nullptr ? *Find(Key) : V(); }
    int32 Remove(const K &Key) { return static_cast<int32>(Items.erase(Key)); }
    bool RemoveAndCopyValue(const K &Key, V &Value) {
        Value = FindRef(Key);
        return Remove(Key) == 1;
    }
    void Reset() { Items.clear(); }

private:
    std::map<K, V> Items;
};

struct FString {
    FString(const char *From = "") : Text(From) {}
    const char *operator*() const { return Text.c_str(); }
    std::string Text;
};

struct FName {
    FName(const char *From = "") : Text(From) {}
    FString ToString() const { return Text; }
    FString Text;
};

struct FMath {
    static double DegreesToRadians(double Degrees) { return Degrees / 57.29577951308232; }
    static double RadiansToDegrees(double Radians) { return Radians * 57.29577951308232; }
};

struct FVector {
    FVector(double InX, double InY, double InZ) : X(InX), Y(InY), Z(InZ) {}
    double Size() const { return std::hypot(X, Y, Z); }
    FVector operator*(double By) const { return {X * By, Y * By, Z * By}; }
    FVector operator+(const FVector &By) const { return {X + By.X, Y + By.Y, Z + By.Z}; }
    bool operator==(const FVector &Other) const {
        return X == Other.X && Y == Other.Y && Z == Other.Z;
    }
    double X, Y, Z;
};

struct FVector2D {
    FVector2D(double InX, double InY) : X(InX), Y(InY) {}
    double X, Y;
};

enum EForceInit { ForceInit };

struct FBox2D {
    FBox2D(FVector2D InMin, FVector2D InMax) : Min(InMin), Max(InMax), bIsValid(true) {}
    explicit FBox2D(EForceInit) : Min(0, 0), Max(0, 0), bIsValid(false) {}
    FVector2D Min, Max;
    bool bIsValid;
};

struct FBox {
    FBox(FVector InMin, FVector InMax) : Min(InMin), Max(InMax) {}
    FVector Min, Max;
};

struct FBoxSphereBounds {
    FVector Origin, BoxExtent;
};

struct FQuat {
    static constexpr int Identity = 0;
};

// Only a translation.
struct FTransform {
    static const FTransform Identity;
    FVector TransformPosition(const FVector &Point) const { return Point + Translation; }
    FVector TransformVector(const FVector &Vector) const { return Vector; }
    FVector Translation{0, 0, 0};
};
inline const FTransform FTransform::Identity;

class UWorld;

// A destroyed object is only marked, until the collector runs.
class UObject : public std::enable_shared_from_this<UObject> {
public:
    virtual ~UObject() = default;
    FName GetFName() const { return Name; }
    FString GetName() const { return Name.ToString(); }
    UWorld *GetWorld() const { return World; }

    FName Name;
    UWorld *World = nullptr;
    bool bIsGarbage = false;
};

inline std::vector<std::shared_ptr<UObject>> AllObjects;

template <class T> T *NewObject(UWorld *World = nullptr, const char *Name = "") {
    const auto Object = std::make_shared<T>();
    Object->Name = Name;
    Object->UObject::World = World;
    AllObjects.push_back(Object);
    return Object.get();
}

inline void CollectGarbage() {
    const auto IsGarbage = [](const std::shared_ptr<UObject> &Each) { return Each->bIsGarbage; };
    AllObjects.erase(std::remove_if(AllObjects.begin(), AllObjects.end(), IsGarbage),
                     AllObjects.end());
}

inline bool IsValid(const UObject *Object) { return Object != nullptr && !Object->bIsGarbage; }
template <class T> T *Cast(UObject *Object) { return dynamic_cast<T *>(Object); }
template <class T> const T *GetDefault() {
    static const T Default;
    return &Default;
}

template <class T> class TWeakObjectPtr {
public:
    TWeakObjectPtr() = default;
    TWeakObjectPtr(T *Object)
        : Weak(Object != nullptr ? Object->weak_from_this() : std::weak_ptr<UObject>()) {}
    bool IsValid() const { return ::IsValid(Weak.lock().get()); }
    T *Get() const { return IsValid() ? static_cast<T *>(Weak.lock().get()) : nullptr; }
    bool operator<(const TWeakObjectPtr &Other) const { return Weak.owner_before(Other.Weak); }

private:
    std::weak_ptr<UObject> Weak;
};

template <class R, class... A> struct TDelegate {
    template <class T> static TDelegate CreateUObject(T *Object, R (T::*Method)(A...)) {
        return {[Weak = TWeakObjectPtr<T>(Object), Method](A... Arguments) {
            if (T *Alive = Weak.Get()) {
                (Alive->*Method)(Arguments...);
            }
        }};
    }
    bool IsBound() const { return Function != nullptr; }
    R Execute(A... Arguments) const { return Function(Arguments...); }
    std::function<R(A...)> Function;
};

template <class... A> struct TMulticast {
    template <class T> void AddUObject(T *Object, void (T::*Method)(A...)) {
        Listeners.emplace(Object, TDelegate<void, A...>::CreateUObject(Object, Method).Function);
    }
    void RemoveAll(const void *Object) { Listeners.erase(Object); }
    void Broadcast(A... Arguments) const {
        for (const auto &Listener : Listeners) {
            Listener.second(Arguments...);
        }
    }
    std::multimap<const void *, std::function<void(A...)>> Listeners;
};
