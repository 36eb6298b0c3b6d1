#include "SceneBundle.h"

#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkPaths.h"
#include "RecipeJob.h"
#include "groundwork.hpp"

#include <memory>

namespace Groundwork {

/** A copy of what the actor asks for, which another thread may read. */
struct FBundleRequest {
    explicit FBundleRequest(const ASceneBundle &Actor)
        : Path(InContent(Actor.Path)), Zip(Actor.Zip) {
        Settings.strict = Actor.bStrict ? 1 : 0;
        if (Actor.MaxModelBytes != 0) {
            Settings.max_model_bytes = static_cast<uint64_t>(Actor.MaxModelBytes);
        }
        if (Actor.MaxBundleBytes != 0) {
            Settings.max_bundle_bytes = static_cast<uint64_t>(Actor.MaxBundleBytes);
        }
    }

    groundwork::BundleInput Input() const {
        return Zip.Num() > 0
                   ? groundwork::BundleInput(Zip.GetData(), static_cast<size_t>(Zip.Num()))
                   : groundwork::BundleInput(Path.c_str());
    }

    std::string Path;
    TArray<uint8> Zip;
    GwBundleSettings Settings = groundwork::default_bundle_settings();
};

static FGroundworkBundleReport CopyReport(const groundwork::BundleReport &From) {
    const GwBundleStats Stats = From.stats().value;
    FGroundworkBundleReport Report;
    Report.bOk = Stats.ok != 0;
    Report.FileCount = static_cast<int64>(Stats.file_count);
    Report.BundleBytes = static_cast<int64>(Stats.bundle_bytes);
    Report.MainAssetBytes = static_cast<int64>(Stats.main_asset_bytes);
    for (const GwBundleIssue &Each : From.issues().value) {
        Report.Issues.Add({Each.is_error != 0, UTF8_TO_TCHAR(Each.code), UTF8_TO_TCHAR(Each.path),
                           UTF8_TO_TCHAR(Each.message)});
    }
    return Report;
}

static FGroundworkMediaSurface CopySurface(const GwMediaSurface &From) {
    FGroundworkMediaSurface Surface;
    Surface.Id = UTF8_TO_TCHAR(From.id);
    Surface.Transform =
        FTransform(ToUnreal(From.rotation), ToUnreal(From.position), FVector(1, 1, 1));
    Surface.Size = FVector2D(ToCentimetres(From.width), ToCentimetres(From.height));
    Surface.Pixels =
        FIntPoint(static_cast<int32>(From.pixel_width), static_cast<int32>(From.pixel_height));
    Surface.bVisible = From.visible != 0;
    Surface.bInputEnabled = From.input_enabled != 0;
    Surface.InputDistance = ToCentimetres(From.input_distance);
    return Surface;
}

static FGroundworkBundleManifest CopyManifest(const groundwork::Bundle &From) {
    const GwBundleInfo Info = From.info().value;
    FGroundworkBundleManifest Manifest;
    Manifest.SceneId = UTF8_TO_TCHAR(Info.scene_id);
    Manifest.Label = UTF8_TO_TCHAR(Info.label);
    Manifest.Bounds = ToUnreal(Info.bounds);
    Manifest.bHasTeleportFloor = !FMath::IsNaN(Info.teleport_floor_y);
    Manifest.TeleportFloorZ = Manifest.bHasTeleportFloor ? ToCentimetres(Info.teleport_floor_y) : 0;
    for (const GwMarker &Each : From.spawns().value) {
        Manifest.Spawns.Add({UTF8_TO_TCHAR(Each.name), ToUnreal(Each)});
    }
    for (const GwBundleSeat &Each : From.seats().value) {
        Manifest.Seats.Add({UTF8_TO_TCHAR(Each.place.name), UTF8_TO_TCHAR(Each.label),
                            ToUnreal(Each.place), ToCentimetres(Each.height),
                            ToCentimetres(Each.radius)});
    }
    for (const GwMediaSurface &Each : From.media_surfaces().value) {
        Manifest.MediaSurfaces.Add(CopySurface(Each));
    }
    for (const GwBundleAttribution &Each : From.attributions().value) {
        Manifest.Attributions.Add({UTF8_TO_TCHAR(Each.title), UTF8_TO_TCHAR(Each.author),
                                   UTF8_TO_TCHAR(Each.author_url), UTF8_TO_TCHAR(Each.source),
                                   UTF8_TO_TCHAR(Each.license), UTF8_TO_TCHAR(Each.license_url),
                                   UTF8_TO_TCHAR(Each.changes)});
    }
    const std::string Json = From.manifest_json().value;
    Manifest.Json = UTF8_TO_TCHAR(Json.c_str());
    return Manifest;
}

static void LoadBundle(const FBundleRequest &Request, FRecipeJob &Job) {
    groundwork::BundleReport Found;
    const auto Loaded = groundwork::Bundle::load(Request.Input(), &Found, Request.Settings,
                                                 [&Job](double Done) { return Job.Report(Done); });
    if (!Loaded) {
        Job.Failure = FString(UTF8_TO_TCHAR(gw_last_error()));
        Job.BundleReport = CopyReport(Found);
        return;
    }
    Job.BundleReport = CopyReport(Found);
    Job.Model = Loaded.value.model().value.arrange(GW_ABILITY_INSTANCING).value;
    Job.Manifest = CopyManifest(Loaded.value);
    for (const GwBundleIssue &Each : Found.issues().value) {
        const std::string Message = std::string(Each.path) + ": " + Each.message;
        Job.Problems.Add({UTF8_TO_TCHAR(Each.code), UTF8_TO_TCHAR(Message.c_str()), true});
    }
}

} // namespace Groundwork

FGroundworkBundleReport ASceneBundle::Validate() const {
    using namespace Groundwork;
    const FBundleRequest Request(*this);
    return CopyReport(Logged(groundwork::Bundle::validate(Request.Input(), Request.Settings)));
}

FGroundworkBundleManifest ASceneBundle::GetManifest() const {
    return GetResult() != nullptr ? GetResult()->Manifest : FGroundworkBundleManifest();
}

bool ASceneBundle::SpawnTransform(FTransform &Spawn) const {
    const FRecipeJob *Shown = GetResult();
    Spawn = Shown != nullptr ? Shown->Manifest.Spawns[0].Transform * GetActorTransform()
                             : FTransform::Identity;
    return Shown != nullptr;
}

TFunction<void(FRecipeJob &)> ASceneBundle::PrepareBuild() const {
    return [Request = std::make_shared<const Groundwork::FBundleRequest>(*this)](FRecipeJob &Job) {
        Groundwork::LoadBundle(*Request, Job);
    };
}

void ASceneBundle::Ended(const FRecipeJob &Job) { Report = Job.BundleReport; }
