using System.IO;
using UnrealBuildTool;

public class Groundwork : ModuleRules
{
    public Groundwork(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "DeveloperSettings" });
        PrivateDependencyModuleNames.AddRange(new[] { "Landscape", "MeshDescription", "PhysicsCore", "ProceduralMeshComponent", "StaticMeshDescription" });

        string ThirdParty = Path.Combine(PluginDirectory, "Source", "ThirdParty");
        PublicIncludePaths.Add(Path.Combine(ThirdParty, "include"));

        // The system libraries are those that Rust's standard library needs.
        string Folder, Static = "libgroundwork.a", Shared, Import = null;
        if (Target.Platform == UnrealTargetPlatform.Win64)
        {
            // The library is built with MinGW, whose static libraries MSVC cannot link.
            (Folder, Static, Shared, Import) = ("windows", null, "groundwork.dll", "groundwork.dll.lib");
        }
        else if (Target.Platform == UnrealTargetPlatform.Linux || Target.Platform == UnrealTargetPlatform.LinuxArm64)
        {
            (Folder, Shared) = (Target.Platform == UnrealTargetPlatform.Linux ? "linux" : "linux-aarch64", "libgroundwork.so");
            PublicSystemLibraries.AddRange(new[] { "util", "rt", "pthread", "m", "dl" });
        }
        else if (Target.Platform == UnrealTargetPlatform.Mac)
        {
            // Each holds both arm64 and x86-64.
            (Folder, Shared) = ("macos", "libgroundwork.dylib");
            PublicSystemLibraries.Add("iconv");
        }
        else
        {
            throw new BuildException("Groundwork has no library for {0}.", Target.Platform);
        }

        Folder = Path.Combine(ThirdParty, "lib", Folder);
        if (Target.LinkType == TargetLinkType.Monolithic && Static != null)
        {
            PublicAdditionalLibraries.Add(Find(Folder, Static));
        }
        else
        {
            // Each module of an editor would get its own copy of the static library, which knows no other's handles.
            PublicAdditionalLibraries.Add(Find(Folder, Import ?? Shared));
            RuntimeDependencies.Add("$(BinaryOutputDir)/" + Shared, Find(Folder, Shared));
        }
    }

    private static string Find(string Folder, string Name)
    {
        string Library = Path.Combine(Folder, Name);
        return File.Exists(Library) ? Library : throw new BuildException("{0} is missing: install the plugin's zip for all platforms.", Library);
    }
}
