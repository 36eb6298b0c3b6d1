#include "GroundworkGenerator.h"

#include "Engine/World.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "GroundworkPaths.h"
#include "GroundworkStreetMap.h"
#include "RecipeArt.h"
#include "RecipeJob.h"
#include "SceneGroundSubsystem.h"

void AGroundworkGenerator::BeginPlay() {
    Super::BeginPlay();
    // The Blueprint's own BeginPlay has just run, and may have started one.
    if (bBuildOnBeginPlay && !IsBuilding()) {
        BuildInBackground();
    }
}

void AGroundworkGenerator::EndPlay(const EEndPlayReason::Type Reason) {
    Super::EndPlay(Reason);
    Cancel();
    Clear();
}

void AGroundworkGenerator::Tick(float DeltaTime) {
    Super::Tick(DeltaTime);
    Advance(FrameBudgetMsec);
}

void AGroundworkGenerator::Preview() {
    BuildInBackground();
    Running->Wait();
    Advance(INFINITY);
}

void AGroundworkGenerator::Advance(double Milliseconds) {
    if (IsBuilding() && Running->IsDone() && Running->Failure.IsSet()) {
        Fail();
    }
    const auto IsGenerated = [this] {
        return IsBuilding() && Running->IsDone() && !Running->Failure.IsSet();
    };
    if (IsGenerated() && Running->Model.handle() != 0) {
        Model->BeginShow(std::move(Running->Model));
    }
    Model->Step(Milliseconds);
    // A kit's actor may have cancelled the build, or started another, as it was spawned.
    if (IsGenerated() && Running->Model.handle() == 0 && !Model->IsAssembling()) {
        Finish();
    }
    FollowTransform();
}

void AGroundworkGenerator::BuildInBackground() {
    Cancel();
    const auto WithArt = [Art = FRecipeArt(Kit, *Model, Model->KitModels), Name = GeneratorName,
                          Generate = PrepareBuild()](FRecipeJob &Job) {
        // A bundle has no generator, and no recipe.
        const auto Dressed = Art.AddTo(Name != nullptr ? Name : "", Job.Recipe);
        if (!Dressed) {
            Job.Failure = FString(UTF8_TO_TCHAR(gw_last_error()));
            return;
        }
        Job.Recipe = Dressed.value;
        Generate(Job);
    };
    Running = MakePimpl<FRecipeJob>(WithArt, std::string(TCHAR_TO_UTF8(*RecipeJson)),
                                    Groundwork::InContent(RecipeFolder));
}

TFunction<void(FRecipeJob &)> AGroundworkGenerator::PrepareBuild() const {
    return [Name = GeneratorName](FRecipeJob &Job) {
        if (Name == nullptr) {
            Job.Failure =
                FString(TEXT("it has no generator: derive it from a site, a city or a bundle"));
            return;
        }
        Job.Keep(groundwork::Level::build(Name, Job.Recipe, Job.Folder.c_str(),
                                          [&Job](double Done) { return Job.Report(Done); }));
    };
}

void AGroundworkGenerator::Cancel() {
    Model->CancelShow();
    Running = nullptr;
}

void AGroundworkGenerator::Clear() {
    // A build that has begun to make its components loses them too.
    if (Model->IsAssembling()) {
        Cancel();
    }
    Unregister();
    Model->Clear();
    Problems.Reset();
    Built = nullptr;
    if (StreetMap != nullptr) {
        Groundwork::Succeeded(StreetMap->Core.set_plan({}));
    }
}

bool AGroundworkGenerator::IsBuilding() const { return Running.Get() != nullptr; }

double AGroundworkGenerator::GetProgress() const {
    return IsBuilding() ? Running->Progress.load() : Built.Get() != nullptr ? 1 : 0;
}

const groundwork::Heightfield *AGroundworkGenerator::GetHeightfield() const {
    return Built.Get() != nullptr && Built->Terrain.handle() != 0 ? &Built->Terrain : nullptr;
}

const FRecipeJob *AGroundworkGenerator::GetResult() const { return Built.Get(); }

void AGroundworkGenerator::Fail() {
    const FString Message = Running->Failure.GetValue();
    Ended(*Running);
    Cancel();
    UE_LOG(LogGroundwork, Error, TEXT("%s: %s"), *GetName(), *Message);
    OnFailed.Broadcast(Message);
}

void AGroundworkGenerator::Finish() {
    Unregister();
    Built = MoveTemp(Running);
    Groundwork::Succeeded(GetStreetMap()->Core.set_plan(Built->Plan));
    Ended(*Built);
    Problems = Built->Problems;
    for (const FGroundworkProblem &Problem : Problems) {
        UE_LOG(LogGroundwork, Warning, TEXT("%s: %s: %s"), *GetName(), *Problem.Code,
               *Problem.Message);
    }
    FollowTransform();
    OnBuilt.Broadcast();
}

/** Keeps the street map, and what the ground was given, where the components are. */
void AGroundworkGenerator::FollowTransform() {
    USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
    const FTransform &Now = GetActorTransform();
    if (StreetMap != nullptr) {
        using namespace Groundwork;
        Succeeded(StreetMap->Core.place(ToCore(Now.GetLocation()), ToCore(Now.GetRotation()),
                                        DirectionToCore(Now.GetScale3D())));
    }
    if (GetHeightfield() == nullptr || Ground == nullptr || !bRegisterWithGround) {
        Unregister();
    } else if (!RegisteredAt.IsSet() || !RegisteredAt.GetValue().Equals(Now)) {
        Unregister();
        RegisteredAt = Now;
        if (Now.Equals(FTransform(Now.GetLocation()))) {
            Ground->SetHeightfield(GetPathName(), Built->Terrain, Now.GetLocation());
            if (Built->Plan.handle() != 0) {
                Ground->SetRoads(GetPathName(), Built->Plan, Now.GetLocation());
            }
        }
    }
}

void AGroundworkGenerator::Unregister() {
    USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
    if (RegisteredAt.IsSet() && Ground != nullptr) {
        Ground->RemoveHeightfield(GetPathName());
        Ground->RemoveRoads(GetPathName());
    }
    RegisteredAt.Reset();
}
