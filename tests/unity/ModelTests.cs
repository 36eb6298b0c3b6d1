using System;
using System.IO;
using System.Linq;
using System.Threading;
using Groundwork;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Rendering;
using static Program;

internal static class ModelTests
{
    public static void AnInstanceIsMirroredAsAWhole()
    {
        Transform wedge = new ModelObjects(Wedges(), null).Root.Find("wedge-é");
        // The file puts the corners at these points, with each z negated.
        Vector3[] expected = { new(10, 1, 20), new(9.04f, 2.6f, 20.72f), new(6.4f, 1, 15.2f), new(17.68f, 8.2f, 14.24f) };
        Vector3[] corners = MeshOf(wedge).vertices.Select(wedge.TransformPoint).ToArray();
        Check(expected.All(point => corners.Count(corner => (corner - point).magnitude < 1e-3) == 3));
    }

    public static void FrontsAreClockwiseAndFaceOutwardWithTheirNormals()
    {
        Mesh mesh = MeshOf(new ModelObjects(Wedges(), null).Root.Find("wedge-2"));
        var inside = new Vector3(0.25f, 0.5f, -0.75f);
        Check(mesh.triangles.Length == 12);
        for (int i = 0; i < 12; i += 3)
        {
            Vector3[] corner = mesh.triangles.Skip(i).Take(3).Select(index => mesh.vertices[index]).ToArray();
            Vector3 front = Vector3.Cross(corner[1] - corner[0], corner[2] - corner[0]).normalized;
            Check(front == mesh.normals[mesh.triangles[i]] && (corner[0] + front - inside).magnitude > (corner[0] - front - inside).magnitude);
        }
        Check(mesh.uv[1].y == 0.75f && mesh.uv[2].x == 1 && mesh.indexFormat == IndexFormat.UInt16);
    }

    public static void AMarkerFacesTheWayItsYawSays()
    {
        var objects = new ModelObjects(Wedges(), null);
        Transform spawn = objects.FindMarker("spawn");
        // 30 degrees turn the core's -Z towards -X.
        Check(spawn.position == new Vector3(1, 2, -3) && spawn.rotation * new Vector3(0, 0, 1) == new Vector3(-0.5f, 0, MathF.Sqrt(0.75f)));
        Check(objects.FindMarker("water") == null);
    }

    public static void InstancesShareMeshesAndOnlySolidOnesCollide()
    {
        var parent = new GameObject { layer = 7 };
        Transform root = new ModelObjects(Wedges(), parent.transform).Root;
        MeshCollider Collider(string name) => root.Find(name).GetComponent<MeshCollider>();
        Check(root.parent == parent.transform && Collider("roof-1").gameObject.layer == 7);
        Check(Collider("wedge-2").convex && Collider("wedge-2").sharedMesh == MeshOf(root.Find("wedge-é")));
        Check(!Collider("roof-1").convex && Collider("water") == null);
        Check(MaterialOf(root.Find("roof-1")) == MaterialOf(root.Find("water")));
    }

    public static void ALargeMeshGetsWideIndices()
    {
        const int Count = 3 * 22000;
        float[] positions = Enumerable.Range(0, Count).SelectMany(i => new float[] { i / 3 + i % 3 / 2, 0, i % 3 % 2 }).ToArray();
        string bytes = Convert.ToBase64String(positions.SelectMany(BitConverter.GetBytes).ToArray());
        ModelData model = Read(
            "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
            + $"'accessors': [{{'bufferView': 0, 'componentType': 5126, 'count': {Count}, 'type': 'VEC3'}}],"
            + $"'bufferViews': [{{'buffer': 0, 'byteLength': {12 * Count}}}], 'buffers': [{{'byteLength': {12 * Count}, 'uri': 'data:;base64,{bytes}'}}]}}");
        Check(MeshOf(new ModelObjects(model, null).Root.GetChild(0)).triangles.Max() == Count - 1);
    }

    public static void MaterialsAreCopiesOfThePipelinesInSrgb()
    {
        Material brick = MaterialOf(new ModelObjects(Wedges(), null).Root.Find("wedge-2"));
        Check(brick.Shader == "Standard" && brick.name == "brick" && Near(brick.color.r, 0.735) && Near(brick.color.b, 0.389));
        Check(brick.mainTexture.File.SequenceEqual(File.ReadAllBytes("tests/files/brick.png")) && brick.Floats["_Smoothness"] == 0);

        GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset { defaultMaterial = new Material { Shader = "Lit" } };
        Check(MaterialOf(new ModelObjects(Wedges(), null).Root.Find("wedge-2")).Shader == "Lit");

        GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset();
        int before = Engine.Objects.Count;
        Check(Throws<InvalidOperationException>(() => _ = new ModelObjects(Wedges(), null)).Message.Contains("no material"));
        Check(Engine.Objects.Count == before);
    }

    public static void VertexColoursAreAveragedUnlessAShaderReadsThem()
    {
        Transform roof = new ModelObjects(Wedges(), null).Root.Find("roof-1");
        Check(Near(MaterialOf(roof).color.r, 0.537) && MeshOf(roof).colors[1].g == 0.375f);

        QualitySettings.activeColorSpace = ColorSpace.Gamma;
        Transform root = new ModelObjects(Wedges(), null, new ModelLook { vertexColourMaterial = new Material { Shader = "Painted" } }).Root;
        roof = root.Find("roof-1");
        Check(MaterialOf(roof).Shader == "Painted" && Near(MaterialOf(roof).color.r, 1) && Near(MeshOf(roof).colors[1].g, 0.646));
        Check(MaterialOf(root.Find("wedge-2")).Shader == "Standard");
    }

    public static void AMaterialInheritsInstancingSinceABuildStripsVariantsThatNoAssetUses()
    {
        foreach (bool isInstanced in new[] { false, true })
        {
            var look = new ModelLook { material = new Material { enableInstancing = isInstanced } };
            Check(MaterialOf(new ModelObjects(Wedges(), null, look).Root.Find("wedge-2")).enableInstancing == isInstanced);
        }
    }

    public static void AWebPIsDecodedByTheCoreAndIsUpright()
    {
        using Model model = Model.Read("tests/files/webp.gltf");
        Texture2D texture = MaterialOf(new ModelObjects(model.ToData(), null).Root.GetChild(0)).mainTexture;
        Check(texture.width == 8 && texture.Sample(0.5f, 0.9f).r > 0.9 && texture.Sample(0.5f, 0.1f).b > 0.9);
    }

    public static void ADamagedTextureIsLeftOutWithAWarning()
    {
        ModelData model = Read(File.ReadAllText("tests/files/webp.gltf").Replace("8Q87//8x8O5j+i//EAAA==", "//////////////////AA=="));
        Check(MaterialOf(new ModelObjects(model, null).Root.GetChild(0)).mainTexture == null);
        Check(Engine.Log.Single().Contains("\"halves\""));
        Engine.Log.Clear();
    }

    public static void DisposingLeavesNothingInPlayModeOrEditMode()
    {
        using var field = new Heightfield(new float[4], 2, 1);
        using Model level = field.ToModel();
        foreach (bool isPlaying in new[] { true, false })
        {
            Application.isPlaying = isPlaying;
            new ModelObjects(Wedges(), null).Dispose();
            new ModelObjects(level.ToData(), null, null, new TerrainGrid(field)).Dispose();
            Engine.Step(isPlaying ? 1 : 0);
            Check(Engine.Objects.Count == 0 && Engine.Assets.All(asset => asset is Material { IsShipped: true }));
        }
    }

    public static void AUnityTerrainLiesWhereTheMeshesWould()
    {
        using Heightfield read = Heightfield.Read("tests/files/slope.asc", null, out _);
        using Heightfield field = read.Translated(new GwVec3 { X = 10, Y = -3, Z = 20 });
        using Model model = field.ToModel();
        Transform chunk = new ModelObjects(model.ToData(), null).Root.Find("terrain_0_0");
        var objects = new ModelObjects(model.ToData(), null, null, new TerrainGrid(field));
        TerrainData data = objects.Terrain.terrainData;
        Check(objects.Root.childCount == 1 && data.heightmapResolution == 33 && data.size == new Vector3(4, 7, 2));
        foreach (Vector3 vertex in MeshOf(chunk).vertices)
        {
            Vector3 local = chunk.TransformPoint(vertex) - objects.Terrain.transform.position;
            Check(Near(data.GetHeight((int)(local.x * 8), (int)(local.z * 16)), local.y));
        }
    }

    public static void TerrainKeepsItsColoursUnderAShaderThatReadsNone()
    {
        // Two chunks by two, with cells that no float holds.
        using var field = new Heightfield(Enumerable.Range(0, 70 * 67).Select(i => MathF.Sin(i % 70 / 4f) * (i / 70) / 20).ToArray(), 70, 0.3);
        using Model model = field.ToModel();
        ModelData data = model.ToData();
        Check(data.Meshes[0].Colours.Distinct().Count() > 100, "the slopes have many colours");
        Transform root = new ModelObjects(data, null).Root;
        Terrain terrain = new ModelObjects(data, null, null, new TerrainGrid(field)).Terrain;
        TerrainLayer layer = terrain.terrainData.terrainLayers[0];
        foreach (Transform chunk in new[] { root.Find("terrain_0_0"), root.Find("terrain_1_1") })
        {
            Mesh mesh = MeshOf(chunk);
            for (int i = 0; i < mesh.vertexCount; i += 10)
            {
                Vector3 local = chunk.TransformPoint(mesh.vertices[i]) - terrain.transform.position;
                bool Matches(Color seen) => Near(seen.r, mesh.colors[i].gamma.r) && Near(seen.g, mesh.colors[i].gamma.g);
                Check(Matches(MaterialOf(chunk).mainTexture.Sample(mesh.uv[i].x, mesh.uv[i].y)) && Near(MaterialOf(chunk).color.r, 1));
                Check(Matches(layer.diffuseTexture.Sample(local.x / layer.tileSize.x, local.z / layer.tileSize.y)));
            }
        }

        const string Red = "{\"version\": 1, \"landform\": \"plains\", \"size\": 60, \"materials\": {\"terrain\": {\"colour\": [0.5, 0, 0]}}}";
        GroundworkSite site = SiteTests.Finish(new GameObject().Attach(new GroundworkSite { recipeJson = Red, useUnityTerrain = true }));
        Check(site.Objects.Terrain.terrainData.terrainLayers[0].diffuseTexture.Sample(0, 0) is { r: > 0.4f, g: 0 });
    }

    public static void AGridThatFitsIsKeptAndAnyOtherIsMadeFiner()
    {
        foreach ((int columns, int rows, int resolution) in new[] { (65, 65, 65), (129, 33, 129), (66, 2, 257), (2, 51, 129) })
        {
            using var level = new Heightfield(new float[columns * rows], columns, 1);
            var grid = new TerrainGrid(level);
            Check(grid.Resolution == resolution && grid.Size.Y > 0 && grid.Levels[1, 1] == 0, $"{columns} x {rows}");
        }
    }

    public static void HeightmapOptionsReachTheLibrary()
    {
        const string Path = "tests/files/levels.r16";
        Check(Throws<GroundworkException>(() => Heightfield.Read(Path, null, out _)).Status == GwStatus.ErrorFile);
        var options = new HeightmapOptions { Width = 3, CellSize = 2, HeightRange = (10, 15), NoData = 0, BigEndian = false };
        using Heightfield field = Heightfield.Read(Path, options, out int gaps);
        Check(gaps == 1 && Near(field.HeightAt(2, 2), 14) && field.HeightAt(5, 0) == null && field.Heights().Length == 6);

        options = new HeightmapOptions { Epsg = 4326, HeightUnit = 2, WindowLatLon = (60, 15), WindowSize = (124, 62) };
        using Heightfield cut = Heightfield.Read("core/tests/terrain/elevation/degrees_unstated.tif", options, out _);
        Check(Math.Abs(cut.HeightAt(62, 31).Value - 1000) < 0.5 && cut.HeightAt(62, 70) == null);
        Check(Throws<GroundworkException>(() => Heightfield.Read(Path, new HeightmapOptions { PixelFormat = "beige" }, out _)).Message.Contains("beige"));
    }

    public static void LongWorkIsCancelledAndCarriesAnExceptionBack()
    {
        var field = new Heightfield(new float[4], 2, 1);
        Throws<OperationCanceledException>(() => field.ToModel(null, new CancellationToken(true)));
        Throws<FormatException>(() => field.ToModel(_ => throw new FormatException()));
        using Model model = field.ToModel(_ => field.Dispose());
        Check(model.ToGlb()[0] == 'g');
        Throws<ObjectDisposedException>(() => field.Info());
    }

    public static void AHeightfieldIsGroundAcrossARestartUntilItIsRemoved()
    {
        SceneGround ground = new GameObject().Attach(new SceneGround());
        Heightfield field = Heightfield.Read("tests/files/slope.asc", null, out _);
        ground.SetHeightfield(field, Vector3.zero);
        ground.SetHeightfield(field, new Vector3(10, 100, 20));
        field.Dispose();
        Check(Near(ground.GroundY(11, 19.5f), 101) && ground.GroundY(1, -0.5f) == null && ground.GroundY(11, 20.5f) == null);

        ground.gameObject.SetActive(false);
        ground.gameObject.SetActive(true);
        Check(ground.GroundAt(11, 19.5f) is { Answer: GwAnswer.Ground, Collider: null });
        Check(ground.RemoveHeightfield(field) && !ground.RemoveHeightfield(field) && ground.GroundY(11, 19.5f) == null);
    }

    private static ModelData Wedges()
    {
        using Model model = Model.Read("tests/files/wedges.gltf");
        return model.ToData();
    }

    private static ModelData Read(string json)
    {
        string path = Path.Combine(AppContext.BaseDirectory, "made.gltf");
        File.WriteAllText(path, json.Replace('\'', '"'));
        using Model model = Model.Read(path);
        return model.ToData();
    }

    private static Mesh MeshOf(Transform placed) => placed.GetComponent<MeshFilter>().sharedMesh;

    private static Material MaterialOf(Transform placed) => placed.GetComponent<MeshRenderer>().sharedMaterial;
}
