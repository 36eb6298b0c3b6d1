#include "GroundworkActor.h"

#include "GroundworkKit.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "GroundworkStreetMap.h"

AGroundworkActor::AGroundworkActor() {
    PrimaryActorTick.bCanEverTick = true;
    Model = CreateDefaultSubobject<UGroundworkModelComponent>(TEXT("Model"));
    SetRootComponent(Model);
#if WITH_EDITORONLY_DATA
    // It has no size in the editor, so World Partition would unload it a short way from its pivot.
    bIsSpatiallyLoaded = false;
#endif
}

UGroundworkStreetMap *AGroundworkActor::GetStreetMap() {
    if (StreetMap == nullptr) {
        StreetMap = NewObject<UGroundworkStreetMap>(this, NAME_None, RF_Transient);
        StreetMap->Core = Groundwork::Logged(groundwork::StreetMap::create());
    }
    return StreetMap;
}
