namespace Groundwork.Native
{
    /// <summary>A copy of a model to read, in the core's space: right-handed, Y up, counter-clockwise fronts.</summary>
    public sealed class ModelData
    {
        /// <summary>The geometry that instances place.</summary>
        public ModelMesh[] Meshes { get; internal set; }

        /// <summary>The surfaces that meshes name.</summary>
        public ModelMaterial[] Materials { get; internal set; }

        /// <summary>The meshes' places in the world.</summary>
        public ModelInstance[] Instances { get; internal set; }

        /// <summary>The named places.</summary>
        public ModelMarker[] Markers { get; internal set; }

        /// <summary>What objects are made from.</summary>
        internal Model Arranged { get; set; }
    }

    /// <summary>Triangles round a local origin. Its arrays are flat.</summary>
    public sealed class ModelMesh
    {
        /// <summary>Three floats for each vertex.</summary>
        public float[] Positions { get; internal set; }

        /// <summary>Three floats for each vertex, of unit length.</summary>
        public float[] Normals { get; internal set; }

        /// <summary>Two floats for each vertex, or none. (0, 0) is the top left corner of a texture.</summary>
        public float[] Uvs { get; internal set; }

        /// <summary>Three floats of linear RGB for each vertex, or none.</summary>
        public float[] Colours { get; internal set; }

        /// <summary>For each vertex of a terrain, four floats that add up to 1: its grass, rock, sand and earth. Other meshes have none.</summary>
        public float[] Blend { get; internal set; }

        /// <summary>Three for each triangle.</summary>
        public int[] Indices { get; internal set; }

        /// <summary>An index into the model's materials.</summary>
        public int Material { get; internal set; }

        /// <summary>Whether the hull of its vertices can be its collider.</summary>
        public bool Convex { get; internal set; }
    }

    /// <summary>A matte surface.</summary>
    public sealed class ModelMaterial
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; internal set; }

        /// <summary>In linear RGB.</summary>
        public GwColour Colour { get; internal set; }

        /// <summary>The colour times the mean of its meshes' vertex colours, for a shader that cannot read those.</summary>
        public GwColour FlatColour { get; internal set; }

        /// <summary>How <see cref="Texture"/> is encoded.</summary>
        public GwTextureFormat TextureFormat { get; internal set; }

        /// <summary>An sRGB picture file, or nothing.</summary>
        public byte[] Texture { get; internal set; }

        /// <summary>The texture decoded, if it is a sound WebP, which Unity cannot read. Otherwise null.</summary>
        public ModelPixels Pixels { get; internal set; }

        internal GwMaterialSlot Slot { get; set; }
    }

    /// <summary>A decoded picture.</summary>
    public sealed class ModelPixels
    {
        /// <summary>The pixels in a row.</summary>
        public int Width { get; internal set; }

        /// <summary>The rows.</summary>
        public int Height { get; internal set; }

        /// <summary>Four bytes for each pixel: sRGB, and then alpha. The top row comes first.</summary>
        public byte[] Rgba { get; internal set; }
    }

    /// <summary>A mesh placed in the world: scaled, then rotated, then moved.</summary>
    public sealed class ModelInstance
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; internal set; }

        /// <summary>An index into the model's meshes.</summary>
        public int Mesh { get; internal set; }

        /// <summary>Where it is.</summary>
        public GwVec3 Position { get; internal set; }

        /// <summary>Its turn.</summary>
        public GwQuat Rotation { get; internal set; }

        /// <summary>Along the mesh's own axes.</summary>
        public GwVec3 Scale { get; internal set; }

        /// <summary>Whether its triangles are also its collider.</summary>
        public bool Solid { get; internal set; }

        /// <summary>Whether it is a chunk of a generator's heightfield.</summary>
        public bool IsTerrain { get; internal set; }
    }

    /// <summary>A named place, such as the spawn.</summary>
    public sealed class ModelMarker
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; internal set; }

        /// <summary>Where it is.</summary>
        public GwVec3 Position { get; internal set; }

        /// <summary>In radians about +Y. At 0 it faces the core's -Z.</summary>
        public double Yaw { get; internal set; }
    }
}
