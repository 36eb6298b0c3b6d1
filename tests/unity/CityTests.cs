using System;
using System.Linq;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using static Program;
using static SiteTests;

internal static class CityTests
{
    private const string Town = "{\"version\": 1, \"land\": {\"width\": 320, \"depth\": 240}}";

    public static void ASquareKilometreIsAtMostAThousandObjects()
    {
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = "{\"version\": 1}" }));
        Check(city.LotCount > 1000 && Engine.Objects.Count <= 1000, $"{Engine.Objects.Count}");
        Check(Engine.Active<MeshRenderer>().All(renderer => renderer.enabled));
    }

    public static void EditModeShowsAPreviewThatFollowsTheRecipeAndIsNotSaved()
    {
        Application.isPlaying = false;
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = Town });
        Engine.Step();
        int lots = city.LotCount;
        Check(lots > 20 && Engine.Objects.Count(item => item.hideFlags != HideFlags.DontSave) == 1);
        city.recipeJson = Town.Replace("320", "200");
        Engine.Send(city, "OnValidate");
        Engine.Step();
        Check(city.LotCount < lots && city.transform.childCount == 1);
        city.preview = false;
        Engine.Step();
        Check(Engine.Objects.Count == 1);
    }

    public static void QueriesAgreeWithTheObjectsOfATurnedCity()
    {
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = Town });
        Check(city.LotAt(Vector3.zero) == null && city.NearestRoadPoint(Vector3.zero) == null && city.Route(Vector3.zero, Vector3.one).Length == 0);
        (Finish(city).transform.position, city.transform.localRotation) = (new Vector3(300, 12, -200), Quaternion.Euler(0, 70, 0));
        Vector3 Place(string name) => city.Objects.Root.Find(name).TransformPoint(Vector3.zero);

        Lot lot = city.GetLot(7);
        Vector3 middle = (lot.Footprint[0] + lot.Footprint[2]) / 2;
        Check(city.LotAt(middle)?.Index == 7 && city.LotAt(lot.Entrance) == null);
        SceneGround ground = new GameObject().Attach(new SceneGround());
        Engine.Step();
        Check(ground.GroundY(middle.x, middle.z) - middle.y - lot.Height is > 0 and < 5, "a ray meets the roof");
        Check(Near((city.NearestRoadPoint(Place("spawn")) - Place("spawn"))?.magnitude, 0));
        Vector3[] route = city.Route(Place("spawn"), lot.Entrance);
        Check(route.Length > 2 && Near((route[0] - Place("spawn")).magnitude, 0) && Near((route[^1] - lot.Entrance).magnitude, 0));
        Throws<ArgumentOutOfRangeException>(() => city.GetLot(city.LotCount));

        using Plan read = Plan.FromJson(city.Plan.ToJson());
        Check(read.Lots().Length == city.LotCount && city.RoadMask.Count == city.Heightfield.Heights().Length && city.RoadMask.Contains((byte)1));
    }

    public static void AUnityTerrainNeverRisesAboveTheGroundThatWasCarvedForTheRoads()
    {
        GroundworkCity city = new GameObject().Attach(new GroundworkCity { recipeJson = Town, useUnityTerrain = true });
        Terrain terrain = Finish(city).Objects.Terrain;
        (TerrainData data, Vector3 corner) = (terrain.terrainData, terrain.transform.position);
        int cells = data.heightmapResolution - 1;
        double worst = Enumerable.Range(0, cells * cells).Max(index =>
        {
            (int i, int j) = (index % cells, index / cells);
            double middle = corner.y + (data.GetHeight(i, j) + data.GetHeight(i + 1, j + 1)) / 2;
            return middle - city.Heightfield.HeightAt(corner.x + (i + 0.5) * data.size.x / cells, -(corner.z + (j + 0.5) * data.size.z / cells)).Value;
        });
        Check(worst < 0.002, $"it is {worst} m above");
    }

    public static void ARoadDrawnInTheSceneCrossesTheCallersLand()
    {
        // The field's rows run along the core's +Z, which is Unity's -Z.
        using var land = new Heightfield(Enumerable.Repeat(30f, 61 * 61).ToArray(), 61, 4);
        Transform Line(params Vector3[] points)
        {
            Transform path = new GameObject().transform;
            Array.ForEach(points, point => new GameObject { transform = { position = point } }.transform.SetParent(path, false));
            return path;
        }
        var city = new GroundworkCity { Land = land, buildOnEnable = false };
        city.roads.Add(new RoadPath { points = Line(new Vector3(1020, 0, -15), new Vector3(1220, 0, -15)), isMinor = true });
        city.roads.Add(new RoadPath { points = Line(new Vector3(1020, 0, -80), new Vector3(1220, 0, -200)), width = 11 });
        city.roads.Add(new RoadPath());
        new GameObject().Attach(city).transform.position = new Vector3(1000, 0, 0);
        city.BuildInBackground();
        Finish(city);
        Engine.Log.Clear();
        foreach (Vector3 point in new[] { new Vector3(1070, 30, -110), new Vector3(1170, 30, -170), new Vector3(1100, 30, -15) })
        {
            Check((city.NearestRoadPoint(point).Value - point).magnitude < 0.5);
        }
        Check(city.Plan.ToJson().Contains("\"width\":11.0"));
    }

    public static void TheGroundHasTheRoadsForAsLongAsTheCityStands()
    {
        SceneGround ground = new GameObject().Attach(new SceneGround());
        GroundworkCity city = Finish(new GameObject().Attach(new GroundworkCity { recipeJson = Town, ground = ground }));
        city.transform.position = new Vector3(300, 12, -200);
        Engine.Step();
        ground.gameObject.SetActive(false);
        ground.gameObject.SetActive(true);
        Vector3 house = city.GetLot(3).Footprint[2];
        Check(Near((ground.NearestRoadPoint(house) - city.NearestRoadPoint(house))?.magnitude, 0));
        city.Clear();
        Check(ground.NearestRoadPoint(house) == house && city.LotCount == 0);
    }
}
