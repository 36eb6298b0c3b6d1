using System;

namespace Groundwork.Native
{
    /// <summary>A model as plain data, in the core's space: right-handed, Y up, counter-clockwise fronts.</summary>
    public sealed class ModelData
    {
        /// <summary>The geometry that instances place.</summary>
        public ModelMesh[] Meshes { get; set; } = Array.Empty<ModelMesh>();

        /// <summary>The surfaces that meshes name.</summary>
        public ModelMaterial[] Materials { get; set; } = Array.Empty<ModelMaterial>();

        /// <summary>The meshes' places in the world.</summary>
        public ModelInstance[] Instances { get; set; } = Array.Empty<ModelInstance>();

        /// <summary>The named places.</summary>
        public ModelMarker[] Markers { get; set; } = Array.Empty<ModelMarker>();
    }

    /// <summary>Triangles round a local origin. Its arrays are flat.</summary>
    public sealed class ModelMesh
    {
        /// <summary>Three floats for each vertex.</summary>
        public float[] Positions { get; set; }

        /// <summary>Three floats for each vertex, of unit length.</summary>
        public float[] Normals { get; set; }

        /// <summary>Two floats for each vertex, or none. (0, 0) is the top left corner of a texture.</summary>
        public float[] Uvs { get; set; } = Array.Empty<float>();

        /// <summary>Three floats of linear RGB for each vertex, or none.</summary>
        public float[] Colours { get; set; } = Array.Empty<float>();

        /// <summary>Three for each triangle.</summary>
        public int[] Indices { get; set; }

        /// <summary>An index into the model's materials.</summary>
        public int Material { get; set; }

        /// <summary>Whether the hull of its vertices can be its collider.</summary>
        public bool Convex { get; set; }
    }

    /// <summary>A matte surface.</summary>
    public sealed class ModelMaterial
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; set; }

        /// <summary>In linear RGB.</summary>
        public GwColour Colour { get; set; }

        /// <summary>The colour times the mean of its meshes' vertex colours, for a shader that cannot read those.</summary>
        public GwColour FlatColour { get; set; }

        /// <summary>How <see cref="Texture"/> is encoded.</summary>
        public GwTextureFormat TextureFormat { get; set; }

        /// <summary>An sRGB picture file, or nothing.</summary>
        public byte[] Texture { get; set; } = Array.Empty<byte>();

        /// <summary>The texture decoded, if it is a sound WebP, which Unity cannot read. Otherwise null.</summary>
        public ModelPixels Pixels { get; set; }
    }

    /// <summary>A decoded picture.</summary>
    public sealed class ModelPixels
    {
        /// <summary>The pixels in a row.</summary>
        public int Width { get; set; }

        /// <summary>The rows.</summary>
        public int Height { get; set; }

        /// <summary>Four bytes for each pixel: sRGB, and then alpha. The top row comes first.</summary>
        public byte[] Rgba { get; set; }
    }

    /// <summary>A mesh placed in the world: scaled, then rotated, then moved.</summary>
    public sealed class ModelInstance
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; set; }

        /// <summary>An index into the model's meshes.</summary>
        public int Mesh { get; set; }

        /// <summary>Where it is.</summary>
        public GwVec3 Position { get; set; }

        /// <summary>Its turn.</summary>
        public GwQuat Rotation { get; set; } = new() { W = 1 };

        /// <summary>Along the mesh's own axes.</summary>
        public GwVec3 Scale { get; set; } = new() { X = 1, Y = 1, Z = 1 };

        /// <summary>Whether its triangles are also its collider.</summary>
        public bool Solid { get; set; } = true;

        /// <summary>Whether it is a chunk of a generator's heightfield.</summary>
        public bool IsTerrain { get; set; }
    }

    /// <summary>A named place, such as the spawn.</summary>
    public sealed class ModelMarker
    {
        /// <summary>Its name in the model.</summary>
        public string Name { get; set; }

        /// <summary>Where it is.</summary>
        public GwVec3 Position { get; set; }

        /// <summary>In radians about +Y. At 0 it faces the core's -Z.</summary>
        public double Yaw { get; set; }
    }
}
