using System;
using System.Linq;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Rendering;
using static Program;
using static SiteTests;

internal static class ArtTests
{
    private const string Town = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";

    public static void AKitsMeshesStandOnTheirLotsAndFaceTheStreet()
    {
        // Its front is its +X, and it is modelled off its pivot at half its size.
        GameObject prefab = House();
        GroundworkKit kit = KitOf(new KitEntry { prefab = prefab, scale = 2, yaw = -90 });
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town, kit = kit }));
        Transform[] placed = Children(city.Objects.Root, "House");
        Check(placed.Length == city.LotCount && placed.Length > 20);
        foreach (Transform house in placed)
        {
            Transform walls = house.GetChild(0);
            Lot lot = city.LotAt(walls.position).Value;
            Vector3 door = (lot.Footprint[0] + lot.Footprint[1]) / 2;
            Check(lot.Model == "House" && Near((walls.TransformPoint(new Vector3(2, 0, 0)) - door).magnitude, 0));
            Check(house.childCount == 1 && house.GetComponent<BoxCollider>().size == new Vector3(4, 3, 5) && house.GetComponent<MeshRenderer>() == null);
            Check(walls.GetComponent<MeshRenderer>().enabled && walls.GetComponent<MeshFilter>().sharedMesh == prefab.transform.GetChild(0).GetComponent<MeshFilter>().sharedMesh);
            Check(walls.GetComponent<MeshRenderer>().sharedMaterial.Shader == "Mine" && walls.GetComponent<Animator>() == null);
        }
        city.Clear();
        Engine.Step();
        Check(prefab.transform.GetChild(0).GetComponent<MeshFilter>().sharedMesh != null, "the kit's own assets are kept");
    }

    public static void AWholePrefabKeepsItsComponentsAndIsNotSavedWithAPreview()
    {
        Application.isPlaying = false;
        GroundworkKit kit = KitOf(new KitEntry { prefab = House(), scale = 2, whole = true });
        int before = Engine.Objects.Count;
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = Town, kit = kit });
        Engine.Step();
        Transform house = Children(city.Objects.Root, "House")[0];
        Check(house.GetComponent<Collider>() == null && house.GetComponentsInChildren<Animator>(true).Length == 1);
        Check(house.GetComponentsInChildren<MeshRenderer>(true).Count(renderer => renderer.enabled) == 2);
        Check(Engine.Objects.Count(item => item.hideFlags != HideFlags.DontSave) == before + 1);
        city.Clear();
        Check(Engine.Objects.Count == before + 1);
    }

    public static void AWorldTakesTheSameKit()
    {
        const string Recipe = "{\"version\": 1, \"land\": {\"towns\": 1}, \"streaming\": {\"near_radius\": 50, \"far_radius\": 50, \"horizon\": 0}}";
        GroundworkKit kit = KitOf(new KitEntry { prefab = House(), scale = 2 });
        GroundworkWorld world = new GameObject().Attach(new GroundworkWorld { recipeJson = Recipe, kit = kit, frameBudgetMsec = 1000 });
        world.focus.Add(new GameObject { transform = { position = new Vector3(128, 0, 128) } }.transform);
        StepUntil(() => world.Tiles.Count == 1);
        WorldTile tile = world.Tiles.Values.Single();
        Check(Children(tile.Root, "House").Length is > 10 and int houses && houses == world.GetLots(tile.Coordinates).Length);
    }

    public static void ABadEntryIsNamedAndANewOneGetsItsDefaults()
    {
        GroundworkKit kit = KitOf(new KitEntry { scale = 0, weight = 0 });
        Engine.Send(kit, "OnValidate");
        Check(kit.buildings[0] is { scale: 1, weight: 1 });
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town, kit = kit }));
        Check(city.Objects == null && Engine.Log.Single().Contains("kit.buildings[0] (no prefab)"));

        kit.buildings[0] = new KitEntry { prefab = House(), scale = 2, zones = GwZones.Park };
        city.BuildInBackground();
        Check(Finish(city).Problems[0] is { Code: "kit_zone_empty", IsWarning: true, Place: null });
        Engine.Log.Clear();
    }

    public static void OwnMaterialsSurviveARebuildAndTheLandHasWeightsAndUvsInMetres()
    {
        var look = new ModelLook { landMaterial = new Material(), roadMaterial = new Material(), pavementMaterial = new Material() };
        look.namedMaterials.Add(new NamedMaterial { name = "plaster", material = new Material() });
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town, look = look }));
        city.BuildInBackground();
        Finish(city);
        Engine.Step();
        Mesh MeshOf(Material own) => Engine.Active<MeshRenderer>().First(each => own != null && ReferenceEquals(each.sharedMaterial, own)).GetComponent<MeshFilter>().sharedMesh;
        Check(MeshOf(look.roadMaterial).uv != null && MeshOf(look.pavementMaterial).uv != null && MeshOf(look.namedMaterials[0].material).uv != null);
        Check(Engine.Active<MeshRenderer>().Any(each => each.sharedMaterial.name == "marking"));

        Mesh land = MeshOf(look.landMaterial);
        Check(Near(land.uv[1].x - land.uv[0].x, land.vertices[1].x - land.vertices[0].x));
        Check(land.WideUvs[3].All(weights => Near(weights.x + weights.y + weights.z + weights.w, 1)) && land.WideUvs[3].Average(weights => weights.x) > 0.5);
    }

    public static void SmallThingsAreCulledAtADistanceAndFlatOnesCastNoShadow()
    {
        GroundworkKit kit = ScriptableObject.CreateInstance<GroundworkKit>();
        kit.furniture.Add(new KitEntry { prefab = House(), scale = 0.1f });
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town, kit = kit }));
        Transform bench = Children(city.Objects.Root, "House")[0];
        LODGroup group = bench.GetComponent<LODGroup>();
        Check(group.CulledFrom() is > 160 and < 161 && group.GetLODs().Single().renderers.Single().transform.parent == bench);

        MeshRenderer Drawing(string material) => Engine.Active<MeshRenderer>().First(each => each.sharedMaterial.name == material);
        Check(Drawing("marking").GetComponent<LODGroup>().CulledFrom() > 200 && Drawing("marking").shadowCastingMode == ShadowCastingMode.Off);
        Check(Drawing("plaster").GetComponent<LODGroup>() == null && Drawing("plaster").shadowCastingMode == ShadowCastingMode.On);
    }

    private static Transform[] Children(Transform root, string name) =>
        Enumerable.Range(0, root.childCount).Select(root.GetChild).Where(child => child.GetComponentsInChildren<Renderer>(true).Any(each => each.name == name + " walls")).ToArray();

    private static GroundworkKit KitOf(KitEntry building)
    {
        GroundworkKit kit = ScriptableObject.CreateInstance<GroundworkKit>();
        kit.buildings.Add(building);
        return kit;
    }

    /// <summary>Walls of 4 × 3 × 5 m, a coarser level of detail, and a part that is turned off.</summary>
    private static GameObject House()
    {
        var house = new GameObject("House") { scene = default };
        Renderer Part(string name, float height)
        {
            var mesh = new Mesh();
            mesh.SetVertices(new[] { new Vector3(-2, 0, -2.5f), new Vector3(2, height, 2.5f) });
            GameObject part = new GameObject(name).Attach(new MeshFilter { sharedMesh = mesh }).gameObject;
            part.transform.SetParent(house.transform, false);
            part.transform.localPosition = new Vector3(7, 1, 3);
            return part.Attach(new MeshRenderer { sharedMaterial = new Material { Shader = "Mine" } });
        }
        Renderer walls = Part("House walls", 3).gameObject.Attach(new Animator()).GetComponent<Renderer>();
        house.AddComponent<LODGroup>().SetLODs(new[] { new LOD(0.5f, new[] { walls }), new LOD(0.1f, new[] { Part("coarse", 9) }) });
        Part("off", 20).enabled = false;
        return house;
    }
}
