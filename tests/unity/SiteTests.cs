using System;
using System.IO;
using System.Linq;
using Groundwork;
using UnityEngine;
using UnityEngine.Rendering;
using static Program;

internal static class SiteTests
{
    private const string Basin = "{\"version\": 1, \"landform\": \"basin\", \"size\": 70, \"seed\": 3}";

    public static void ASiteAppearsOnALaterFrameWithItsSpawnFacingTheLandmark()
    {
        GroundworkSite site = new GameObject().Attach(new GroundworkSite { recipeJson = Basin });
        int builds = 0;
        site.built.AddListener(() => builds += site.Objects != null ? 1 : 100);
        Check(site.IsBuilding && site.Objects == null);
        Finish(site);
        Check(builds == 1 && site.Progress == 1 && site.Problems.Count == 0 && site.Objects.Root.childCount > 10);

        Transform spawn = site.Objects.FindMarker("spawn");
        Vector3 view = site.Objects.FindMarker("landmark").position - spawn.position;
        Check(Near((spawn.rotation * new Vector3(0, 0, 1) - new Vector3(view.x, 0, view.z).normalized).magnitude, 0));
    }

    public static void AScanHasCollidersAndASpawnButNoTerrain()
    {
        SceneGround ground = new GameObject().Attach(new SceneGround());
        GroundworkScan scan = Finish(new GameObject().Attach(new GroundworkScan
        {
            recipeJson = "{\"version\": 1, \"input\": \"room.ply\"}",
            recipeFolder = Path.GetFullPath("tests/files"),
            useUnityTerrain = true,
            ground = ground,
        }));
        Check(scan.Heightfield == null && scan.Objects.Root.Find("scan_0").GetComponent<MeshCollider>() != null);
        Check(Math.Abs(scan.Objects.FindMarker("spawn").position.y) < 0.01f);
    }

    public static void TheGroundHasTheTerrainWhereverTheSiteStands()
    {
        SceneGround ground = new GameObject().Attach(new SceneGround());
        GroundworkSite site = Finish(new GameObject("Site").Attach(new GroundworkSite { recipeJson = Basin, ground = ground }));
        Transform chunk = site.Objects.Root.Find("terrain_0_0");
        Vector3[] vertices = chunk.GetComponent<MeshFilter>().sharedMesh.vertices;
        bool Agrees() => chunk.TransformPoint(vertices[vertices.Length / 3]) is var point && Near(ground.GroundY(point.x, point.z), point.y);
        Check(Agrees());

        site.transform.position = new Vector3(300, 12, -200);
        Engine.Step();
        Check(Agrees() && ground.GroundY(1.5f, 1.5f) == null);

        site.transform.localRotation = Quaternion.Euler(0, 30, 0);
        Engine.Step(2);
        Check(Agrees() && Engine.Log.Single().Contains("turned"));
        Engine.Log.Clear();

        site.transform.localRotation = Quaternion.identity;
        Engine.Step();
        Check(Agrees());
        site.gameObject.SetActive(false);
        Check(ground.GroundY(301.5f, -201.5f) == null);
    }

    public static void ARecipeFileFindsItsTexturesAndReportsItsProblems()
    {
        var recipe = new TextAsset(File.ReadAllText("tests/files/site.json"));
        GroundworkSite site = Finish(new GameObject().Attach(new GroundworkSite { recipeFile = recipe, recipeFolder = "files", useUnityTerrain = true }));
        Check(site.Problems[0].Code == "off_terrain" && Engine.Log.Count == site.Problems.Count && Engine.Log[0].Contains("stray"));
        Engine.Log.Clear();
        TerrainLayer layer = site.Objects.Terrain.terrainData.terrainLayers[0];
        Check(layer.diffuseTexture is { HasAlpha: false, wrapMode: TextureWrapMode.Repeat } && layer.diffuseTexture.Sample(0, 0).r == 1 && Near(layer.tileSize.x, 6));
        Check(site.Objects.Root.Find("terrain_0_0") == null && site.Objects.Root.Find("stray").position == new Vector3(500, 0, -20));
    }

    public static void AFailedBuildKeepsTheOldSiteAndAGoodOneReplacesIt()
    {
        GroundworkSite site = Finish(new GameObject().Attach(new GroundworkSite { recipeJson = Basin }));
        (Transform first, int objects, string cause) = (site.Objects.Root, Engine.Objects.Count, null);
        site.failed.AddListener(message => cause = message);
        site.recipeJson = Basin.Replace("seed", "sead");
        site.BuildInBackground();
        Finish(site);
        Check(cause.Contains("sead") && Engine.Log.Single().Contains("sead") && site.Objects.Root == first && first != null);
        Engine.Log.Clear();

        site.BuildInBackground();
        site.recipeJson = Basin;
        site.BuildInBackground();
        Finish(site);
        Check(first == null && Engine.Objects.Count == objects);
    }

    public static void DisablingStopsABuildWithNoEvent()
    {
        GroundworkSite site = new GameObject().Attach(new GroundworkSite());
        site.built.AddListener(() => Engine.Log.Add("built"));
        site.gameObject.SetActive(false);
        Check(!site.IsBuilding && site.Progress == 0);
        Throws<InvalidOperationException>(site.BuildInBackground);
        site.buildOnEnable = false;
        site.gameObject.SetActive(true);
        Engine.Step(3);
        Check(site.Objects == null && Engine.Objects.Count == 1);
    }

    public static void WithNoBudgetAFrameTakesOneStepAndCancellingTakesTheObjectsAway()
    {
        GroundworkSite site = new GameObject().Attach(new GroundworkSite { recipeJson = Basin, frameBudgetMsec = 0 });
        StepUntil(() => Engine.Active<MeshRenderer>().Any());
        Engine.Step(4);
        Check(Engine.Active<MeshRenderer>().Count() == 3 && site.IsBuilding && site.Objects == null);
        site.Cancel();
        Engine.Step();
        Check(Engine.Objects.Count == 1 && Engine.Assets.All(asset => asset is Material { IsShipped: true }));
    }

    public static void ANewComponentKeepsThePipelinesMaterialsForABuiltGame()
    {
        var pipeline = new RenderPipelineAsset { defaultMaterial = new Material { Shader = "Lit" }, defaultTerrainMaterial = new Material() };
        GraphicsSettings.currentRenderPipeline = pipeline;
        GroundworkSite site = new GameObject().Attach(new GroundworkSite { useUnityTerrain = true });
        Engine.Send(site, "Reset");
        GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset();
        Check(Finish(site).Objects.Terrain.materialTemplate == pipeline.defaultTerrainMaterial);
        Check(Engine.Active<MeshRenderer>().Select(each => each.sharedMaterial.Shader).Distinct().Single() == "Lit");
    }

    internal static T Finish<T>(T site) where T : GroundworkGenerator
    {
        StepUntil(() => !site.IsBuilding);
        return site;
    }
}
